package wrapper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"
	"time"

	"agentlight/internal/proc"
)

// This file is the control socket of the terminal wrapper: the server
// that `agentlight run` keeps, and the client that reaches it through the path
// in pane.WrapperSocket. A connection carries one JSON request and one reply.

// MaxWrite is the most bytes that one Write may carry.
const MaxWrite = 256 << 10

const (
	version    = 1
	maxRequest = 2 * MaxWrite // base64 adds a third
	maxReply   = 4 << 20
	timeLimit  = 3 * time.Second
)

// Identity names the two ends of a wrapper's terminal.
type Identity struct {
	Wrapper proc.ID `json:"wrapper"`
	// Child is the wrapped command. Whatever reads the terminal is in or below it.
	Child proc.ID `json:"child"`
}

// Screen is what the terminal shows now, and the modes that change how keys are spelled.
type Screen struct {
	Text              string `json:"text"`             // the visible rows, joined by \n
	Styled            string `json:"styled,omitempty"` // the same, with their colours
	Title             string `json:"title,omitempty"`
	Alternate         bool   `json:"alternate,omitempty"`
	BracketedPaste    bool   `json:"bracketed_paste,omitempty"`
	ApplicationCursor bool   `json:"application_cursor,omitempty"`
}

const (
	askWho    = "who"
	askScreen = "screen"
	askWrite  = "write"
)

type request struct {
	Version int    `json:"version"`
	Ask     string `json:"ask"`
	Data    []byte `json:"data,omitempty"`
	// Expires is when the client gives up. A wrapper that was suspended must not
	// type, on waking, what the user was told could not be sent.
	Expires time.Time `json:"expires,omitzero"`
}

type reply struct {
	Version  int      `json:"version"`
	Error    string   `json:"error,omitempty"`
	Identity Identity `json:"identity,omitzero"`
	Screen   Screen   `json:"screen,omitzero"`
}

// decode reads one document of at most limit bytes.
func decode(r io.Reader, limit int64, into any) error {
	capped := &io.LimitedReader{R: r, N: limit}
	err := json.NewDecoder(capped).Decode(into)
	if err != nil && capped.N == 0 {
		return fmt.Errorf("the message is larger than %d KiB", limit>>10)
	}
	return err
}

// Who asks the wrapper at path for its own and its child's process. The path is
// inherited and can be stale, so check the answer before acting on a terminal.
func Who(ctx context.Context, path string) (Identity, error) {
	r, err := call(ctx, path, request{Ask: askWho})
	return r.Identity, err
}

// ReadScreen returns the wrapper's screen. With screen.enabled off, it has only the modes.
func ReadScreen(ctx context.Context, path string) (Screen, error) {
	r, err := call(ctx, path, request{Ask: askScreen})
	return r.Screen, err
}

// WriteKeys hands data to the wrapped command as if it were typed, in one piece.
func WriteKeys(ctx context.Context, path string, data []byte) error {
	if len(data) > MaxWrite {
		return errTooMuch
	}
	_, err := call(ctx, path, request{Ask: askWrite, Data: data})
	return err
}

var errTooMuch = fmt.Errorf("the text is larger than %d KiB; nothing was sent", MaxWrite>>10)

func call(ctx context.Context, path string, req request) (reply, error) {
	r, err := exchange(ctx, path, req)
	if err == nil && r.Error != "" {
		err = errors.New(r.Error)
	}
	if err != nil {
		return reply{}, fmt.Errorf("the terminal wrapper: %w", err)
	}
	return r, nil
}

func exchange(ctx context.Context, path string, req request) (r reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return r, err
	}
	// Closing, here or at the deadline, is what ends a read from a suspended wrapper.
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	req.Version = version
	req.Expires, _ = ctx.Deadline()
	err = json.NewEncoder(conn).Encode(req)
	if err == nil {
		err = decode(conn, maxReply, &r)
	}
	if err != nil && ctx.Err() != nil {
		return r, fmt.Errorf("no answer; it may be suspended: %w", ctx.Err())
	} else if errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, syscall.EPIPE) {
		return r, errors.New("it hung up, as it does on a caller that may not do this")
	}
	return r, err
}
