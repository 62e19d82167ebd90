// Package keyring keeps tokens in the system's keyring. No call waits for ever, and none starts a session bus.
package keyring

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	system "github.com/zalando/go-keyring"
	"golang.org/x/term"

	"agentlight/internal/advice"
	"agentlight/internal/text/saved"
)

const (
	readWait = 5 * time.Second
	// A change is asked for by a person, who may have to type a password.
	changeWait = 2 * time.Minute
)

// Why a secret could not be had.
var (
	ErrNoSecret  = errors.New("not in the keyring")
	ErrLocked    = errors.New("the keyring is locked")
	ErrNoKeyring = errors.New("no keyring answers")
)

// Secret names one secret in the keyring.
type Secret struct {
	Service, Account string
	// Variable, if set in the environment, stands in for the keyring.
	Variable string
}

// OwnSecret names one of agentlight's secrets. The variable for "ntfy-token" is AGENTLIGHT_NTFY_TOKEN.
func OwnSecret(name string) Secret {
	return Secret{"agentlight", name, "AGENTLIGHT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))}
}

// Get returns the secret. On Linux it reports a locked keyring rather than
// raise a password dialog, which would take the keyboard.
func (i Secret) Get(ctx context.Context) (string, error) {
	if value := strings.TrimSpace(os.Getenv(i.Variable)); value != "" {
		return value, nil
	}
	return i.call(ctx, readWait, func(locked bool) (string, error) {
		if locked {
			return "", ErrLocked
		}
		return system.Get(i.Service, i.Account)
	})
}

// Set stores the secret.
func (i Secret) Set(ctx context.Context, value string) error {
	_, err := i.call(ctx, changeWait, func(bool) (string, error) { return "", system.Set(i.Service, i.Account, value) })
	return err
}

// Delete removes the secret.
func (i Secret) Delete(ctx context.Context) error {
	_, err := i.call(ctx, changeWait, func(bool) (string, error) { return "", system.Delete(i.Service, i.Account) })
	return err
}

// busy admits one call at a time. go-keyring cannot be cancelled, so a hung
// keyring keeps one goroutine rather than one for each attempt.
var busy = make(chan struct{}, 1)

func (i Secret) call(ctx context.Context, wait time.Duration, do func(locked bool) (string, error)) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	value, err := bounded(ctx, func() (string, error) {
		locked, err := probe(ctx)
		if err != nil {
			return "", err
		}
		return do(locked)
	})
	switch {
	case err == nil:
		return value, nil
	case errors.Is(err, system.ErrNotFound):
		err = ErrNoSecret
	case errors.Is(err, ErrLocked):
		err = advice.With(err, "unlock it")
	case i.Variable != "":
		err = advice.With(fmt.Errorf("%w (%w)", ErrNoKeyring, err), fmt.Sprintf("set %s instead", i.Variable))
	default:
		err = fmt.Errorf("%w (%w)", ErrNoKeyring, err)
	}
	return "", fmt.Errorf("%s: %w", i.Account, err)
}

func bounded(ctx context.Context, do func() (string, error)) (string, error) {
	select {
	case busy <- struct{}{}:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	var value string
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = do()
		<-busy
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// maxSize is what Windows can store, the least of the three systems.
const maxSize = 2560

// ReadSecret takes a token from in. On a terminal it prints prompt to out and hides
// what is typed. Its errors never quote the token.
func ReadSecret(in io.Reader, out io.Writer, prompt string) (string, error) {
	var data []byte
	var err error
	if f, ok := in.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		_, _ = fmt.Fprint(out, prompt)
		data, err = term.ReadPassword(int(f.Fd()))
		_, _ = fmt.Fprintln(out)
	} else {
		data, err = io.ReadAll(io.LimitReader(in, 2*maxSize))
	}
	text, _ := saved.Text(data) // what is not ASCII is refused below
	token := strings.TrimSpace(string(text))
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the token: %w", err)
	case token == "":
		return "", advice.New("the token is empty", "type it at the prompt, or pipe it in")
	case len(token) > maxSize || len(data) == 2*maxSize:
		return "", fmt.Errorf("the token is longer than %d bytes", maxSize)
	case strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return "", errors.New("a token is one word of ASCII; this one has a space, a line break or another character")
	}
	return token, nil
}
