package statusd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"agentlight/hookinstaller"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/focus"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/resolve"
)

// Surface is what a daemon draws on. Any function may be nil. Each is called
// from a goroutine of its own, so a slow one holds up nothing else.
type Surface struct {
	Show func(Update) // its Snapshot holds the first 64 sessions
	List func(Update) // a second Show, for a pop-in that must not wait for a frozen panel
	Pill func(Pill)
	// OpenList opens the pop-in's list, for `agentlight show` and the hotkey. It must not block.
	OpenList func(withKeyboard bool)
	// DesktopGone reports whether the desktop that the surface started on has ended, so that a new tray may replace it.
	DesktopGone func() bool
	Warn        func(error)
}

const (
	surfaceRows = 64
	// stopWait is how long the parts get to withdraw their evidence and alerts.
	stopWait = 3 * time.Second
)

// part is one job of the daemon. It returns once updates is closed. A slow
// one gets merged Updates, and one that panics is started again.
type part func(ctx context.Context, d *Daemon, updates <-chan Update)

var parts = []part{
	showSurface, showList, runAlerts, runInbox, runFocus, logDecisions,
	followFeeds, readScreens, runRemotes, runUsage, refreshHook, holdRequests, holdHotkey, serveSocket, servePage,
}

// Daemon is the one long-running process of a state folder: the watch loop and its parts.
type Daemon struct {
	*conditions
	core      *core
	store     *Store
	surface   Surface
	lock      *instanceLock
	evidence  *evidence.Writer
	user      *focus.Presence
	published evidence.Conditions
}

// NewDaemon returns a daemon that has yet to be served.
func NewDaemon(dirs paths.Dirs) *Daemon {
	store := Open(dirs)
	return &Daemon{store: store, core: newCore(store)}
}

// PopIn returns the Service for the tray that runs the daemon in its own process.
func (d *Daemon) PopIn() Service { return d.core.as(gate.PopIn) }

// warner passes warnings on without waiting: a terminal under Ctrl+S takes none.
func warner(warn func(error)) func(error) {
	detached := watch.Detach(64, warn)
	return func(err error) {
		if err != nil && warn != nil {
			detached(err)
		}
	}
}

// publish lets other processes see the daemon's conditions.
func (d *Daemon) publish(c evidence.Conditions) {
	switch {
	case reflect.DeepEqual(c, d.published):
	case len(c.Problems) == 0 && c.Presence == resolve.Presence{}:
		d.evidence.Remove("conditions")
	default:
		d.evidence.Put("conditions", evidence.File{Conditions: &c})
	}
	d.published = c
}

func showSurface(_ context.Context, d *Daemon, updates <-chan Update) {
	showAll(updates, d.surface.Show)
}
func showList(_ context.Context, d *Daemon, updates <-chan Update) { showAll(updates, d.surface.List) }

func showAll(updates <-chan Update, show func(Update)) {
	for u := range updates {
		if show != nil {
			show(u)
		}
	}
}

// Serve runs the daemon, once, until ctx ends or a caller has it quit.
func (d *Daemon) Serve(ctx context.Context, surface Surface) error {
	lock, err := lockDaemon(ctx, d.store)
	if err != nil {
		return err
	}
	if err := replaceStandIn(ctx, d.store); err != nil {
		lock.release()
		return err
	}
	return d.serve(ctx, surface, lock, parts)
}

// serve releases the lock when it returns.
func (d *Daemon) serve(ctx context.Context, surface Surface, lock *instanceLock, parts []part) error {
	s := d.store
	defer func() { lock.release() }() // it may have been renewed
	sweepTemp(s.dirs)

	ctx, cancel := context.WithCancel(ctx)
	d.conditions, d.surface, d.lock = newConditions(warner(surface.Warn)), surface, lock
	d.core.showList, d.core.quit, d.core.desktopGone = surface.OpenList, cancel, surface.DesktopGone
	d.user = focus.NewPresence(ctx, d.setPresence)
	reportWrites := d.reporter(sourceState)
	d.evidence = evidence.NewWriter(s.dirs, func(err error) { reportWrites(cannotWrite(err)) })
	defer d.publish(evidence.Conditions{})
	var running sync.WaitGroup
	boxes := make([]*mailbox, len(parts))
	for i, run := range parts {
		boxes[i] = newMailbox()
		running.Go(func() { d.keepRunning(ctx, run, boxes[i]) })
	}
	err := (&watchLoop{
		store: s, limit: surfaceRows, keepEnded: daemonKeepsEnded, conditions: d.conditions, daemon: d,
		show: func(u Update) {
			for _, box := range boxes {
				box.put(u)
			}
		},
	}).run(ctx)
	cancel()
	stopped := make(chan struct{})
	go func() { running.Wait(); close(stopped) }()
	select {
	case <-stopped:
	case <-time.After(stopWait):
	}
	return err
}

// keepRunning starts a part again after a panic.
func (d *Daemon) keepRunning(ctx context.Context, run part, box *mailbox) {
	report := d.reporter("daemon")
	var backoff retry.Backoff
	for {
		pause := backoff.Try(func() error {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			run(ctx, d, box.deliver(ctx))
			return nil
		})
		if pause == 0 {
			return
		}
		report(fmt.Errorf("a part of the daemon will start again after %w", backoff.Err))
		if !retry.Sleep(ctx, pause) {
			return
		}
		report(nil)
		box.rewind()
	}
}

// sweepTemp removes what writers left behind when they were killed.
func sweepTemp(dirs paths.Dirs) {
	entries, _ := os.ReadDir(dirs.Temp())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(dirs.Temp(), entry.Name()))
		}
	}
}

// refreshHook renews the installed hook, since no package manager can reach it.
func refreshHook(_ context.Context, d *Daemon, updates <-chan Update) {
	if err := hookinstaller.New(d.store.dirs).Refresh(); err != nil {
		d.warn(fmt.Errorf("cannot renew the installed hook: %w", err))
	}
	for range updates {
	}
}
