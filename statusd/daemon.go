package statusd

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"agentlight/hookinstaller"
	"agentlight/internal/status"
)

// Surface is what a daemon draws on. Any function may be nil. Each is called
// from a goroutine of its own, so a slow one holds up nothing else.
type Surface struct {
	Show func(Update) // its Snapshot holds the first 64 sessions
	List func(Update) // a second Show, for a pop-in that must not wait for a frozen panel
	Pill func(Pill)
	// PopIn is the simple form of Pill, and is not called beside it: it gets each
	// announced session, and is taken to show it for popin.hold.
	PopIn func(status.Session)
	Warn  func(error)
}

const (
	surfaceRows  = 64
	restartPause = 2 * time.Second
	// stopWait is how long the services get to withdraw their evidence and alerts.
	stopWait = 3 * time.Second
)

// service is a part of the daemon. It returns once updates is closed. A slow
// one gets merged Updates, and one that panics is started again.
type service func(ctx context.Context, d *daemon, updates <-chan Update)

var services = []service{
	showSurface, showList, runAlerts, runInbox, runFocus, logDecisions,
	followFeeds, readScreens, runRemotes, runUsage, refreshHook,
}

type daemon struct {
	store   *Store
	surface Surface
	warning sync.Mutex
}

func (d *daemon) warn(err error) {
	d.warning.Lock()
	defer d.warning.Unlock()
	if err != nil && d.surface.Warn != nil {
		d.surface.Warn(err)
	}
}

func showSurface(_ context.Context, d *daemon, updates <-chan Update) {
	showAll(updates, d.surface.Show)
}
func showList(_ context.Context, d *daemon, updates <-chan Update) { showAll(updates, d.surface.List) }

func showAll(updates <-chan Update, show func(Update)) {
	for u := range updates {
		if show != nil {
			show(u)
		}
	}
}

// Serve is the daemon. It runs until ctx ends.
func (s *Store) Serve(ctx context.Context, surface Surface) error {
	lock, err := s.lockDaemon()
	if err != nil {
		return err
	}
	defer lock.close()
	s.sweepTemp()

	ctx, cancel := context.WithCancel(ctx)
	d := &daemon{store: s, surface: surface}
	var running sync.WaitGroup
	boxes := make([]*mailbox, len(services))
	for i, run := range services {
		boxes[i] = newMailbox()
		running.Go(func() { d.keepRunning(ctx, run, boxes[i]) })
	}
	err = (&watchLoop{
		store: s, limit: surfaceRows, keepEnded: daemonKeepsEnded, warn: d.warn,
		show: func(u Update) {
			for _, box := range boxes {
				box.put(u)
			}
		},
		rescanned: lock.renewSoon,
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

func (d *daemon) keepRunning(ctx context.Context, run service, box *mailbox) {
	for pause := restartPause; !d.runOnce(ctx, run, box); pause *= 2 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
			box.rewind()
		}
	}
}

// runOnce reports whether the service ended by itself.
func (d *daemon) runOnce(ctx context.Context, run service, box *mailbox) (ended bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer func() {
		if cause := recover(); cause != nil {
			d.warn(fmt.Errorf("a part of the daemon failed and will start again: %v", cause))
		}
	}()
	run(ctx, d, box.deliver(ctx))
	return true
}

// sweepTemp removes what writers left behind when they were killed.
func (s *Store) sweepTemp() {
	entries, _ := os.ReadDir(s.dirs.Temp())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(s.dirs.Temp(), entry.Name()))
		}
	}
}

// refreshHook renews the installed hook, since no package manager can reach it.
func refreshHook(_ context.Context, d *daemon, updates <-chan Update) {
	if err := hookinstaller.New(d.store.dirs).Refresh(); err != nil {
		d.warn(fmt.Errorf("cannot renew the installed hook: %w", err))
	}
	for range updates {
	}
}
