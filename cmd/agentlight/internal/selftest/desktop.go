package selftest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync/atomic"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/desktop/window"
	"agentlight/internal/terminal"
	"agentlight/tray"
)

const noDisplay = desktop.NotAllowed("there is no display")

func checkPopIn(ctx context.Context, c *Check) {
	if !desktop.HasDisplay() {
		c.report("drawing", noDisplay)
		return
	}
	p := startPart(ctx, "pop-in", nil)
	for step := range p.steps {
		c.add(step)
	}
	if p.exit != nil {
		c.report("its process", p.exit)
	}
}

func (r role) popIn(ctx context.Context) error {
	before, err := activeWindow(ctx)
	return tray.RehearsePopIn(r.dirs, func() {
		if err == nil {
			var now window.Window
			now, err = activeWindow(ctx)
			err = cmp.Or(err, expect(now.ID, before.ID))
		}
		r.report("same window in front", err)
		// On macOS only a process with an event loop, as this one now has, is told.
		r.report("focus events", hearsFocus(ctx))
	}, r.report)
}

// windowManager returns a desktop that lists its windows, or why this one does not.
func windowManager(ctx context.Context) (window.Manager, error) {
	if !desktop.HasDisplay() {
		return nil, noDisplay
	}
	d, err := window.CurrentManager()
	if err == nil {
		_, err = d.Windows(ctx)
	}
	if _, known := errors.AsType[desktop.Lack](err); known {
		err = desktop.NotAllowed(err.Error())
	}
	return d, err
}

// activeWindow is zero if there is none.
func activeWindow(ctx context.Context) (window.Window, error) {
	d, err := windowManager(ctx)
	if err != nil {
		return window.Window{}, err
	}
	windows, err := d.Windows(ctx)
	if i := slices.IndexFunc(windows, func(w window.Window) bool { return w.Active }); i >= 0 {
		return windows[i], err
	}
	return window.Window{}, err
}

func hearsFocus(ctx context.Context) error {
	d, err := windowManager(ctx)
	if err != nil {
		return err
	}
	watcher, can := d.(window.FocusWatcher)
	if !can {
		return desktop.NotAllowed("this desktop sends none")
	} else if lack := window.Probe(ctx).Look; lack != nil {
		return desktop.NotAllowed(lack.Error())
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var listening atomic.Bool
	err = watcher.Watch(ctx, func(window.FocusChange) { listening.Store(true); cancel() })
	if listening.Load() {
		return nil
	}
	return cmp.Or(err, errors.New("the watch did not start"))
}

func checkNotification(ctx context.Context, c *Check) {
	notify.Try(ctx, notify.Notification{Key: "selftest", Title: "agentlight selftest", Sticky: true}, c.report)
}

// checkJump raises two windows of its own in turn, and gives the focus back. It returns
// a part that stays, with the first of those windows if it can, to play a waiting agent.
func checkJump(ctx context.Context, c *Check, folder string) (waiter *part) {
	if runtime.GOOS == "darwin" {
		terminal.CompileScripts(ctx, folder, func(name string, err error) { c.report("scripts for "+name, err) })
	}
	d, err := windowManager(ctx)
	if err != nil {
		c.report("raise", err)
		return startIdle(ctx)
	}
	home, _ := activeWindow(ctx)
	first, second := startPart(ctx, "window", nil), startPart(ctx, "window", nil)
	defer second.end()
	if err := cmp.Or(first.ready(), second.ready()); err != nil {
		if desktop.UsesBus && os.Getenv("DISPLAY") == "" {
			err = desktop.NotAllowed("its own windows need XWayland")
		}
		c.report("raise", err)
		first.end()
		return startIdle(ctx)
	}
	// Whichever of the two came to the front by itself, the other must be raised.
	var windows [2]window.Window
	for i, p := range []*part{first, second} {
		err = cmp.Or(err, eventually(ctx, func() error {
			all, err := d.Windows(ctx)
			if err == nil {
				windows[i], err = window.Query{PIDs: []int{p.pid()}}.Pick(all)
			}
			return err
		}))
	}
	c.report("window by process", err)
	if err != nil {
		return first
	}
	// A window is listed before it is drawn, and takes the focus by itself only then, maybe just after the other was raised.
	c.report("raise", eventually(ctx, func() error {
		return cmp.Or(window.Raise(ctx, d, windows[0]), window.Raise(ctx, d, windows[1]))
	}))
	if home.ID != "" {
		c.report("back", window.Raise(ctx, d, home))
	}
	return first
}

func startIdle(ctx context.Context) *part {
	p := startPart(ctx, "idle", nil)
	_ = p.ready() // the check of processes has reported that
	return p
}
