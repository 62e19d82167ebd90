package wrapper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
)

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
	if err = json.NewEncoder(conn).Encode(req); err == nil {
		err = decode(conn, maxReply, &r)
	}
	if err != nil && ctx.Err() != nil {
		return r, fmt.Errorf("no answer; it may be suspended: %w", ctx.Err())
	}
	return r, err
}
