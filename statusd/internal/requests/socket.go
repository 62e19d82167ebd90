package requests

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"agentlight/hooks"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/status"
)

const (
	maxMessage = 8 * hooks.MaxInput
	maxReply   = 16 * hooks.MaxInput // text grows as it is made visible
	// talkWait is how long either end may take over a message.
	talkWait = 2 * time.Second
	// orderLife is how long an answer may take to reach the agent.
	orderLife = 5 * time.Second
)

// message is the one line of JSON that a client sends. One field is set.
type message struct {
	Note  *hooks.Note `json:"note,omitempty"`
	Look  *subject    `json:"look,omitempty"`
	Order *Order      `json:"order,omitempty"`
}

// Order is the user's answer to one request.
type Order struct {
	Session string `json:"session"`
	Episode string `json:"episode"`
	Answer  string `json:"answer"`
	From    string `json:"from"` // where the user gave it, for the log
	// Expires comes before the sender gives up. A daemon that was suspended must
	// not send, on waking, what the user was told had failed.
	Expires time.Time `json:"expires"`
}

type subject struct {
	Session string `json:"session"`
	Episode string `json:"episode"`
}

// Listen opens the socket. Calling stop closes it, and empties the desk. Only the one daemon may listen.
func (d *Desk) Listen(ctx context.Context) (stop func(), err error) {
	folder := d.dirs.Path(paths.Requests)
	listener, err := listenIn(folder, d.dirs)
	if err != nil {
		return nil, fmt.Errorf("cannot listen in %s, so requests are shown only from the screen: %w", paths.Short(folder), err)
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err == nil {
				running.Go(func() { d.serve(ctx, conn) })
			} else if !retry.Sleep(ctx, time.Second) { // out of descriptors, unless it was closed
				return
			}
		}
	})
	return func() {
		cancel()
		_ = listener.Close()
		running.Wait()
		d.clear()
		_ = os.RemoveAll(folder)
	}, nil
}

func listenIn(folder string, dirs paths.Dirs) (net.Listener, error) {
	_, _ = os.Remove(dirs.RequestSocket()), os.Remove(dirs.Answering()) // a killed daemon's
	if err := errors.Join(os.MkdirAll(folder, 0o700), files.OwnerOnly(folder)); err != nil {
		return nil, err
	}
	listener, err := paths.AtSocket(dirs.RequestSocket(), func(address string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Name: address})
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)          // the address may no longer lead there
	_ = os.Chmod(dirs.RequestSocket(), 0o600) // the folder is the guard: not every system heeds a socket's mode
	_ = os.WriteFile(dirs.RequestsChanged(), nil, 0o600)
	return listener, nil
}

func (d *Desk) serve(ctx context.Context, conn net.Conn) {
	defer func() { _ = recover() }() // one bad message must not put the light out
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	_ = conn.SetDeadline(time.Now().Add(talkWait))
	var m message
	switch err := json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&m); {
	case err != nil:
	case m.Note != nil:
		if r := d.keep(*m.Note, conn); r != nil {
			_, _ = conn.Read(make([]byte, 1)) // a hook says no more, so this waits for its end
			d.lose(r, func(current *route) bool { return current.name == status.ByHook })
		}
	case m.Order != nil:
		ctx, cancel := context.WithDeadline(ctx, m.Order.Expires)
		defer cancel()
		var refusal string
		if err := d.decide(ctx, *m.Order); err != nil {
			refusal = err.Error()
		}
		_ = conn.SetDeadline(time.Now().Add(talkWait))
		_ = json.NewEncoder(conn).Encode(refusal)
	case m.Look != nil:
		_ = json.NewEncoder(conn).Encode(d.Look(m.Look.Session, m.Look.Episode))
	}
}

// Look is Desk.Look for any process.
func Look(ctx context.Context, dirs paths.Dirs, session, episode string) (h Held, err error) {
	ctx, cancel := context.WithTimeout(ctx, talkWait)
	defer cancel()
	err = call(ctx, dirs, message{Look: &subject{session, episode}}, &h)
	return h, err
}

// Send hands an answer to the daemon, and returns its refusal if there is one.
func Send(ctx context.Context, dirs paths.Dirs, o Order) error {
	ctx, cancel := context.WithTimeout(ctx, orderLife+talkWait)
	defer cancel()
	o.Expires = time.Now().Add(orderLife)
	var refusal string
	if err := call(ctx, dirs, message{Order: &o}, &refusal); err != nil || refusal == "" {
		return err
	}
	return errors.New(refusal)
}

func call(ctx context.Context, dirs paths.Dirs, m message, reply any) error {
	conn, err := paths.AtSocket(dirs.RequestSocket(), func(address string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", address)
	})
	if err != nil {
		return errors.New("no tray or daemon listens; start one with `agentlight`")
	}
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	err = json.NewEncoder(conn).Encode(m)
	if err == nil {
		err = json.NewDecoder(io.LimitReader(conn, maxReply)).Decode(reply)
	}
	if err != nil {
		return errors.New("the daemon did not reply; it may be suspended")
	}
	return nil
}
