package statusd

import (
	"context"
	"fmt"
	"net"
	"os"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/peer"
	"agentlight/internal/retry"
	"agentlight/statusd/internal/link"
)

// serveSocket keeps the board current, and offers the Service to this machine's processes.
func serveSocket(ctx context.Context, d *Daemon, updates <-chan Update) {
	report, path := d.reporter("socket"), d.store.dirs.DaemonSocket()
	stop := func() {}
	defer func() { stop(); _ = os.Remove(path) }()
	restarts, listening := -1, false
	var backoff retry.Backoff
	var again <-chan time.Time
	listen := func() error {
		if _, err := os.Lstat(path); listening && err == nil {
			return nil
		}
		stop()
		listener, err := link.Listen(path)
		listening = err == nil
		if !listening {
			stop = func() {}
			return advice.With(fmt.Errorf("commands cannot reach the daemon at %s: %w", paths.Short(path), err),
				"keep the state folder on a local disk that has room")
		}
		stop = link.Serve(ctx, listener, func(conn net.Conn) link.Service { return d.core.asProcess(peer.Of(conn)) })
		return nil
	}
	for {
		select {
		case <-again:
		case u, open := <-updates:
			if !open {
				return
			}
			d.core.board.take(u)
			if u.restarts == restarts {
				continue
			}
			restarts = u.restarts
		}
		again = nil
		if pause := backoff.Try(listen); pause > 0 {
			again = time.After(pause)
		}
		report(backoff.Err)
	}
}

// holdRequests takes the text of requests from hooks, while details.enabled is on.
func holdRequests(ctx context.Context, d *Daemon, updates <-chan Update) {
	type setup struct {
		on       bool
		restarts int // the socket goes with a deleted state folder
	}
	var (
		desk     = d.core.desk
		current  setup
		settings config.Settings
		stop     = func() {}
	)
	defer func() { stop() }()
	for u := range updates {
		desk.See(u.Changes)
		wanted := setup{u.Settings.Details.Enabled, u.restarts}
		if u.Settings != settings {
			settings = u.Settings
			desk.Recheck()
			d.core.board.cardsChanged() // the settings decide what a card offers
		}
		if wanted != current {
			current = wanted
			stop()
			stop = d.listenToHooks(ctx, wanted.on)
		}
	}
}

func (d *Daemon) listenToHooks(ctx context.Context, on bool) (stop func()) {
	if !on {
		return func() {}
	}
	stop, err := d.core.desk.Listen(ctx)
	if err != nil {
		d.warn(err)
		return func() {}
	}
	return stop
}
