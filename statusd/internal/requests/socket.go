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
)

const (
	maxMessage = 8 * hooks.MaxInput
	maxReply   = 16 * hooks.MaxInput // text grows as it is made visible
	// talkWait is how long either end may take over a message.
	talkWait = 2 * time.Second
)

// message is the one line of JSON that a client sends. One field is set.
type message struct {
	Note *hooks.Note `json:"note,omitempty"`
	Look *subject    `json:"look,omitempty"`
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
	_ = os.Remove(dirs.RequestSocket()) // a killed daemon's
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
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	_ = conn.SetDeadline(time.Now().Add(talkWait))
	var m message
	switch err := json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&m); {
	case err != nil:
	case m.Note != nil:
		d.keep(*m.Note)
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
