// Package window lists, raises and watches the desktop's windows.
package window

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"agentlight/internal/desktop"
)

// The reasons why a window cannot be found.
var (
	ErrNoDesktop = errors.New("there is no desktop here")
	ErrNoWindow  = errors.New("it has no window on this desktop")
	ErrAmbiguous = errors.New("it has several windows, and nothing tells which one it is")
)

// Window is one top-level window.
type Window struct {
	ID     string // the desktop's name for it
	Native uint64 // the number that WINDOWID would hold, or 0
	PID    int
	Title  string
	Active bool
	// FullScreen is set if it fills its screen, where the desktop tells.
	FullScreen bool
	Opened     time.Time // zero where the desktop does not tell
	// App is set where the desktop shows only whole applications, as macOS does.
	App    bool
	Bundle string // the application's id on macOS
	// Consoles has the first process of each tab and pane of a Windows Terminal.
	Consoles []int
}

// Manager lists and raises the windows of one kind of desktop.
type Manager interface {
	Windows(ctx context.Context) ([]Window, error)
	// Activate asks for the window to be shown and given the keyboard.
	Activate(ctx context.Context, w Window) error
}

// FocusChange is what a FocusWatcher saw.
type FocusChange int

// The changes.
const (
	FocusMoved FocusChange = iota
	Retitled               // the active window has a new title, as after a change of tab
)

// FocusWatcher is a Manager that tells of changes.
type FocusWatcher interface {
	// Watch reports FocusMoved once it listens, and goes on until ctx ends or
	// the desktop does.
	Watch(ctx context.Context, changed func(FocusChange)) error
}

// CurrentManager returns the desktop that this process runs on. It contacts nothing.
func CurrentManager() (Manager, error) {
	if d := native(); d != nil {
		return d, nil
	}
	return choose(os.Getenv)
}

// choose tests for compositors first: under them, X11 sees only XWayland's windows.
func choose(getenv func(string) string) (Manager, error) {
	wayland := getenv("WAYLAND_DISPLAY") != ""
	switch {
	case getenv("SWAYSOCK") != "":
		return sway{getenv("SWAYSOCK")}, nil
	case getenv("HYPRLAND_INSTANCE_SIGNATURE") != "":
		return newHyprland(getenv), nil
	case wayland && desktop.Is(getenv, "kde"):
		return kde{}, nil
	case wayland && desktop.Is(getenv, "gnome"):
		return gnome{}, nil
	case wayland:
		return nil, desktop.Lack{Cure: desktop.CureWindow, Cause: errors.New("agentlight cannot list or raise windows on this Wayland compositor")}
	case getenv("DISPLAY") != "":
		return x11{getenv("DISPLAY")}, nil
	}
	return nil, ErrNoDesktop
}

// Raise activates the window and waits until the desktop has done so.
func Raise(ctx context.Context, d Manager, w Window) error {
	if err := d.Activate(ctx, w); err != nil {
		return err
	}
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		now, err := d.Windows(ctx)
		if err != nil || slices.ContainsFunc(now, func(o Window) bool { return o.ID == w.ID && o.Active }) {
			return err
		} else if pause > 2*time.Second {
			return errors.New("the desktop refused to give it the focus")
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return fmt.Errorf("the desktop did not give it the focus: %w", ctx.Err())
		}
	}
}

// Query describes the window that is wanted. One process often has many, so
// ID, Native and Titled break ties; none can pick another process's window.
type Query struct {
	PIDs   []int // the nearest that has any window counts
	ID     string
	Native uint64
	Titled func(title string) bool // may be nil
}

// Owned returns all windows of the wanted process.
func (q Query) Owned(windows []Window) []Window {
	for _, pid := range q.PIDs {
		if owned := keep(windows, func(w Window) bool { return pid > 0 && (w.PID == pid || slices.Contains(w.Consoles, pid)) }); len(owned) > 0 {
			return owned
		}
	}
	return nil
}

// Pick returns the one window that fits. It never guesses.
func (q Query) Pick(windows []Window) (Window, error) {
	owned := q.Owned(windows)
	if len(owned) == 0 {
		return Window{}, ErrNoWindow
	}
	for _, fits := range []func(Window) bool{
		func(Window) bool { return true },
		func(w Window) bool { return q.ID != "" && w.ID == q.ID },
		func(w Window) bool { return q.Native != 0 && w.Native == q.Native },
		func(w Window) bool { return q.Titled != nil && q.Titled(w.Title) },
	} {
		if found := keep(owned, fits); len(found) == 1 {
			return found[0], nil
		}
	}
	return Window{}, ErrAmbiguous
}

func keep(windows []Window, fits func(Window) bool) []Window {
	return slices.DeleteFunc(slices.Clone(windows), func(w Window) bool { return !fits(w) })
}

// Report holds nil for each thing that can be done with this desktop's windows, and otherwise why not.
type Report struct {
	Raise error
	Look  error // tell when the user turns to a window
}

// Probe lists the windows once, and moves none.
func Probe(ctx context.Context) Report {
	d, err := CurrentManager()
	if err == nil {
		_, err = d.Windows(ctx)
	}
	r := Report{err, err}
	if err == nil && d == (gnome{}) && !desktop.ShellExtensionRuns() {
		r.Look = desktop.Lack{Cure: desktop.ShellCure(), Cause: errors.New("the Window Calls extension does not tell when the focus moves")}
	}
	return r
}
