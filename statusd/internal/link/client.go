package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"agentlight/internal/status"
)

// ErrUnreachable means that no daemon took the call, and so that nothing was done.
var ErrUnreachable = errors.New("no daemon answers")

// ErrOutcomeUnknown means that the daemon took an action and never said what came of it.
var ErrOutcomeUnknown = errors.New("the daemon did not say whether it was done; look at the agent before you try again")

const (
	// maxReply holds the card of the longest request, even if that is nothing but line ends.
	maxReply = 64 << 20
	// maxFarReply is less, since another machine is not trusted with our memory.
	maxFarReply = 4 << 20
	// partBytes is the least that a reply's limit allows for each of its values. Decoded, even "{}," takes a hundred bytes.
	partBytes = 16
	// cardWait allows for a terminal that is slow to give its screen.
	cardWait = 5 * time.Second
)

// ErrTooLong means that a card is larger than its connection may carry.
var ErrTooLong = errors.New("its card is too large to show here; jump to it")

// Client is a Service at the other end of a connection.
type Client struct {
	http     http.Client
	maxReply int64
}

// NewClient returns a client that connects by calling dial.
func NewClient(dial func(context.Context) (net.Conn, error)) *Client {
	return newClient(nil, maxReply, dial)
}

func newClient(protocols *http.Protocols, maxReply int64, dial func(context.Context) (net.Conn, error)) *Client {
	return &Client{maxReply: maxReply, http: http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Protocols: protocols, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx) },
			ExpectContinueTimeout: time.Hour, // Do gives up first
			DisableCompression:    true, MaxResponseHeaderBytes: 16 << 10,
		},
	}}
}

const origin = "http://agentlight"

// Lines is Watch for a caller that checks each line of JSON itself.
func (c *Client) Lines(ctx context.Context) (io.ReadCloser, error) { return c.get(ctx, watchPath) }

// Watch calls show at once and after each change. It returns nil when ctx ends.
func (c *Client) Watch(ctx context.Context, show func(status.News)) error {
	body, err := c.get(ctx, watchPath)
	if err == nil {
		defer func() { _ = body.Close() }()
	}
	for lines := json.NewDecoder(body); err == nil; {
		var news status.News
		if lines.Decode(&news) != nil {
			err = fmt.Errorf("%w: it has ended", ErrUnreachable)
		} else {
			show(news)
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// Card returns what one session asks.
func (c *Client) Card(ctx context.Context, q status.CardQuery) (card status.Card, err error) {
	ctx, cancel := context.WithTimeout(ctx, cardWait)
	defer cancel()
	body, err := c.get(ctx, cardPath+"?"+url.Values{"session": {q.Session}, "episode": {q.Episode}, "scope": {string(q.Scope)}}.Encode())
	if err != nil {
		return card, err
	}
	defer func() { _ = body.Close() }()
	data, err := io.ReadAll(io.LimitReader(body, c.maxReply+1))
	if int64(max(len(data), partBytes*bytes.Count(data, []byte(",")))) > c.maxReply {
		return card, ErrTooLong
	} else if err == nil {
		err = json.Unmarshal(data, &card)
	}
	if err != nil {
		return status.Card{}, fmt.Errorf("%w: its reply was cut off", ErrUnreachable)
	}
	return card, nil
}

func (c *Client) get(ctx context.Context, path string) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin+path, nil)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, ErrUnreachable
	}
	if response.StatusCode != http.StatusOK {
		defer func() { _ = response.Body.Close() }()
		return nil, failureIn(response)
	}
	return response.Body, nil
}

// Do hands over the action only once the daemon has asked for it. So a daemon
// that is suspended cannot do, on waking, what the user was told had failed.
func (c *Client) Do(ctx context.Context, action status.Action) error {
	data, err := json.Marshal(action)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, actionLife+2*talkWait)
	defer cancel()
	var asked atomic.Bool
	silence := time.AfterFunc(talkWait, cancel)
	defer silence.Stop()
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{Got100Continue: func() { asked.Store(true); silence.Stop() }})
	// A body that cannot be read twice keeps the library from ever sending it again.
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, origin+doPath, io.NopCloser(bytes.NewReader(data)))
	if err != nil {
		return err
	}
	request.ContentLength = int64(len(data))
	request.Header.Set("Expect", "100-continue")
	response, err := c.http.Do(request)
	switch {
	case err != nil && asked.Load():
		return ErrOutcomeUnknown
	case err != nil:
		return ErrUnreachable
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusOK && !asked.Load() { // it cannot have done what it never got
		return ErrUnreachable
	} else if response.StatusCode == http.StatusOK {
		return nil
	}
	err = failureIn(response)
	if _, readable := errors.AsType[failure](err); !readable && asked.Load() {
		return ErrOutcomeUnknown
	}
	return err
}

func failureIn(response *http.Response) error {
	var f failure
	if json.NewDecoder(io.LimitReader(response.Body, 16<<10)).Decode(&f) != nil || f.Message == "" {
		return fmt.Errorf("the daemon replied %q; it may be another release, so start it again", response.Status)
	}
	return f
}
