package screenwatch

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"syscall"

	"agentlight/internal/advice"
	"agentlight/internal/proc"
	"agentlight/internal/retry"
	"agentlight/internal/terminal"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/resolve"
)

// set is the panes being followed.
type set struct {
	PaneOptions
	signals *signals
	panes   map[string]*followed
	readers readers
}

type followed struct {
	terminal.Pane
	root    proc.ID
	changed chan struct{}
	busy    bool // at the last wakeBusy
	stop    context.CancelFunc
	stopped chan struct{}
}

// key includes the process, since a pane can be respawned under its old name.
func key(p terminal.Pane) string {
	return "pane\n" + p.Host + "\n" + p.Address + "\n" + p.ID + "\n" + strconv.Itoa(p.PID)
}

// needsList reports whether a tty's coming or going may have changed the panes.
// Another user's cannot have, nor one that has gone without being a pane.
func (s *set) needsList(tty string) bool {
	if tty == anyTerminal {
		return true
	}
	for _, p := range s.panes {
		if p.TTY == tty {
			return !proc.Alive(p.root) || !isOurs(tty)
		}
	}
	return isOurs(tty)
}

// list follows the panes that there are now. Its error is for a server that may have more.
func (s *set) list(ctx context.Context) (stalled error) {
	found := map[string]terminal.Pane{}
	answered := map[terminal.Server]bool{}
	for _, server := range terminal.Discover() {
		// A dead server's socket, or remote control that is off, is nothing to warn of.
		panes, err := server.Panes(ctx)
		answered[server] = err == nil
		if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.EAGAIN) {
			stalled = advice.With(fmt.Errorf("cannot list the panes of %s: %w", server.Host, err), "agents in new panes are missed until it answers")
		}
		for _, p := range panes {
			if p.PID > 0 && len(found) < maxPanes {
				found[key(p)] = p
			}
		}
	}
	// A server that was too busy to answer has not lost its panes.
	for key, p := range s.panes {
		if !answered[p.Server] && proc.Alive(p.root) && isOurs(p.TTY) {
			found[key] = p.Pane
		}
	}
	s.keep(ctx, found)
	return stalled
}

// keep follows exactly these panes. The old go first: a new one may have the same tty.
func (s *set) keep(ctx context.Context, panes map[string]terminal.Pane) {
	for key, p := range s.panes {
		if _, stays := panes[key]; !stays {
			p.stop()
			<-p.stopped
			s.signals.forget(p.changed)
			delete(s.panes, key)
		}
	}
	for key, p := range panes {
		if s.panes[key] != nil {
			continue
		}
		if root, err := proc.Stat(p.PID); err == nil {
			s.panes[key] = s.start(ctx, p, root.ID)
		}
	}
}

func (s *set) start(all context.Context, pane terminal.Pane, root proc.ID) *followed {
	ctx, stop := context.WithCancel(all)
	p := &followed{Pane: pane, root: root, changed: make(chan struct{}, 1), stop: stop, stopped: make(chan struct{})}
	go func() {
		defer close(p.stopped)
		t := Terminal{
			Root: pane.PID, Pane: pane.IDs, Changed: p.changed, Polled: polled, Setup: s.Setup, Warn: s.Warn, Report: s.Reporter(pane.Host),
			Arm:     func() { s.signals.arm(pane.TTY, p.changed) },
			Read:    func() (View, error) { return s.readers.read(all, ctx, pane) },
			Publish: func(o *resolve.Observation) { s.Publish(key(pane), o) },
		}
		(&retry.Backoff{Report: t.Report}).Until(ctx, func() error { Follow(ctx, t); return nil })
	}()
	return p
}

// wakeBusy is for output that may be in any pane. It spares a shell that is
// running nothing, and was not before.
func (s *set) wakeBusy() {
	for _, p := range s.panes {
		was := p.busy
		p.busy = isBusy(p.PID)
		if p.busy || was {
			watch.Wake(p.changed)
		}
	}
}

func isBusy(root int) bool {
	info, err := proc.Stat(root)
	return err == nil && (!proc.IsShell(info.Name) || info.Group != info.Foreground || len(proc.Children(root)) > 0)
}
