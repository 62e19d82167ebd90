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
	"agentlight/statusd/internal/link"
)

const (
	maxMessage = 7 * hooks.MaxInput // JSON may spell one byte with six
	// talkWait is how long a hook may take over its note.
	talkWait = 2 * time.Second
)

// Listen opens the hooks' socket. Calling stop closes it, and empties the desk. Only the one daemon may listen.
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
	if err := errors.Join(os.MkdirAll(folder, 0o700), files.OwnerOnly(folder)); err != nil {
		return nil, err
	}
	return link.Listen(dirs.RequestSocket())
}

func (d *Desk) serve(ctx context.Context, conn net.Conn) {
	defer func() { _ = recover() }() // one bad message must not put the light out
	hangUp := func() { _ = conn.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	_ = conn.SetDeadline(time.Now().Add(talkWait))
	var message struct {
		Note hooks.Note `json:"note"`
	}
	if json.NewDecoder(io.LimitReader(conn, maxMessage)).Decode(&message) != nil {
		return
	}
	if attend := d.keep(message.Note, conn); attend != nil {
		attend()
	}
}
