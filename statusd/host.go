package statusd

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/link"
)

// This file is the host's end of a link: it serves this machine's Service to another.

// ServeLink answers the machine at the other end of the streams, until its input or ctx ends.
func ServeLink(ctx context.Context, dirs paths.Dirs, in io.Reader, out io.Writer) error {
	own := newCore(Open(dirs))
	if err := gate.Check(own.asProcess(os.Getpid()).identify(ctx, true).Caller, gate.Link, own.switches()); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	running.Go(func() { standIn(ctx, dirs) })
	caller, _, _ := strings.Cut(os.Getenv("SSH_CONNECTION"), " ")
	return link.ServeStream(ctx, in, out, forMachine{Connect(dirs), caller})
}

// forMachine fits cards for the way to another machine.
type forMachine struct {
	Service
	address string // the caller's, if it came by ssh
}

func (m forMachine) Card(ctx context.Context, query status.CardQuery) (status.Card, error) {
	card, err := m.Service.Card(ctx, query)
	card.Text = "" // the caller makes it from the lines, which it checks
	if card.Whereabouts != nil && m.address != "" {
		for i, login := range card.Whereabouts.Logins {
			from, _, _ := net.SplitHostPort(login.Client)
			card.Whereabouts.Logins[i].Stranger = from != m.address
		}
	}
	return card, err
}

// standInParts watch, hold cards and answer. They alert nobody and connect to no other machine.
var standInParts = []part{logDecisions, followFeeds, readScreens, holdRequests, serveSocket}

func (s *Store) standInLock() string { return s.dirs.Lock("stand-in") }

// LinkStandsIn reports whether a link from another machine serves this state folder in the place of a daemon.
func (s *Store) LinkStandsIn() bool { return isHeld(s.standInLock()) }

// standIn serves in the place of a daemon whenever there is neither one nor another link that does.
func standIn(ctx context.Context, dirs paths.Dirs) {
	const shortest, longest = 100 * time.Millisecond, time.Minute
	for pause := shortest; ; pause = min(2*pause, longest) {
		d := NewDaemon(dirs)
		// A daemon takes its own lock and then waits for this one, so the two never serve together.
		if release, err := files.Lock(d.store.standInLock(), 0); err == nil && d.store.Running() {
			release()
		} else if err == nil {
			lock := &instanceLock{path: d.store.standInLock(), release: release}
			_ = d.serve(ctx, Surface{DesktopGone: func() bool { return true }}, lock, standInParts) // the link's own watch tells what is wrong
		}
		// This returns when whoever serves has ended. A daemon of an older release takes no call, and is polled.
		_ = daemonAt(dirs).Watch(ctx, func(status.News) { pause = shortest })
		if !retry.Sleep(ctx, pause) {
			return
		}
	}
}

// replaceStandIn has a link that stands in make way for the daemon whose lock this process holds.
func replaceStandIn(ctx context.Context, s *Store) error {
	ctx, cancel := context.WithTimeout(ctx, quitWait)
	defer cancel()
	for s.LinkStandsIn() {
		_ = daemonAt(s.dirs).Do(ctx, status.Action{Verb: status.DoYield}) // one that has just begun listens in a moment
		if !retry.Sleep(ctx, 20*time.Millisecond) {
			return errors.New("an `agentlight link` serves another machine and does not make way; end that process")
		}
	}
	return nil
}
