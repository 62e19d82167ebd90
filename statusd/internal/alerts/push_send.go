package alerts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/desktop/keyring"
	"agentlight/internal/retry"
)

const (
	attemptWait   = 10 * time.Second
	maxRetryAfter = 24 * time.Hour
)

// Sender makes single attempts. The zero value uses the network and the keyring.
type Sender struct {
	Transport http.RoundTripper
	Secret    func(ctx context.Context, name string) (string, error)
}

// failure is an attempt that another one may mend.
type failure struct {
	error
	retryAfter time.Duration
}

// Send makes one attempt. Its error holds neither a token nor the address's
// path, which on ntfy is as good as a password. clearable says that the server can take the message back.
func (s Sender) Send(ctx context.Context, t Target, m Message) (clearable bool, err error) {
	err = s.attempt(ctx, t, func(tokens []string) (string, http.Header, []byte) {
		header, body := t.encode(m, tokens)
		return http.MethodPost, header, body
	}, func(reply io.Reader) { clearable = repeatsSequence(reply, m) })
	return clearable, err
}

// attempt makes the request that build returns. If that succeeds, read gets the reply's body.
func (s Sender) attempt(ctx context.Context, t Target, build func(tokens []string) (string, http.Header, []byte), read func(io.Reader)) error {
	tokens, missing := s.tokens(ctx, t)
	if err := t.refusal(tokens); err != nil {
		return err
	}
	if missing != nil && t.required {
		if errors.Is(missing, keyring.ErrNoSecret) {
			return advice.With(missing, "store it with `agentlight notify token set`")
		}
		return failure{error: missing}
	}
	ctx, cancel := context.WithTimeout(ctx, attemptWait)
	defer cancel()
	method, header, body := build(tokens)
	response, err := s.do(ctx, method, t.url, header, body)
	if errors.Is(err, context.DeadlineExceeded) {
		return failure{error: errors.New("the server did not answer in time")}
	} else if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return failure{error: wrapped.Err}
	} else if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if err := t.judge(response, missing); err != nil {
		return err // without the body, which may echo a token
	}
	read(response.Body)
	return nil
}

func (s Sender) tokens(ctx context.Context, t Target) (tokens []string, missing error) {
	tokens = make([]string, len(t.secrets))
	for i, name := range t.secrets {
		if s.Secret != nil {
			tokens[i], missing = s.Secret(ctx, name)
		} else {
			tokens[i], missing = keyring.OwnSecret(name).Get(ctx)
		}
		if missing != nil {
			break
		}
	}
	return tokens, missing
}

func (s Sender) do(ctx context.Context, method, address string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header, request.Close = header, true // an idle connection would keep timers running
	client := http.Client{
		Transport: s.Transport,
		// A redirect would hand the token to a host that the user never named.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return client.Do(request)
}

// judge turns a response into an error. missing says why no token was sent, if none was.
func (t Target) judge(response *http.Response, missing error) error {
	code := response.StatusCode
	err := errors.New(strings.TrimSpace(fmt.Sprintf("the server answered %d %s", code, http.StatusText(code))))
	refused := code == http.StatusUnauthorized || code == http.StatusForbidden
	switch {
	case code/100 == 2:
		return nil
	case code == http.StatusTooManyRequests && t.strict:
		return advice.With(err, "this month's messages are used up")
	case code/100 == 5, code == http.StatusTooManyRequests, code == http.StatusRequestTimeout && !t.strict:
		return failure{err, retryAfter(response.Header.Get("Retry-After"), time.Now())}
	case refused && missing != nil:
		return fmt.Errorf("%w, and no token was sent: %w", err, missing)
	case code/100 == 3:
		return advice.With(err, "redirects are not followed, so set the final address")
	}
	return advice.With(err, "check the address and the token")
}

func retryAfter(header string, now time.Time) time.Duration {
	return min(retry.After(header, now), maxRetryAfter)
}
