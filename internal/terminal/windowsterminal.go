package terminal

import (
	"context"
	"slices"

	"agentlight/internal/desktop/window"
)

// windowsTerminal is found by its consoles' windows, not by the process tree: one process
// has all its windows, and as the default terminal it is no ancestor of what it shows.
type windowsTerminal struct{}

func (windowsTerminal) name() string { return "Windows Terminal" }

// consoleOf returns the window that holds the seat's console, and that console's first process.
func consoleOf(ctx context.Context, sv *Survey, s seat) (w window.Window, first int) {
	if s.tty != "" {
		return w, 0
	}
	windows, _ := sv.windows(ctx)
	for _, pid := range s.windowPIDs {
		for _, w := range windows {
			if slices.Contains(w.Consoles, pid) {
				return w, pid
			} else if w.PID == pid { // a window of its own is nearer
				return w, 0
			}
		}
	}
	return w, 0
}

func (h windowsTerminal) locate(ctx context.Context, sv *Survey, s seat) (Pane, error) {
	if _, first := consoleOf(ctx, sv, s); first == 0 {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}, Label: h.name()}, nil
}

func (windowsTerminal) views(ctx context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	w, first := consoleOf(ctx, sv, s)
	v := view{window: window.Query{PIDs: []int{first}}, showing: known(true), tabs: len(w.Consoles)}
	d, _ := sv.desktop() // it has listed the windows
	if chooser, can := d.(window.TabChooser); can && v.tabs > 1 {
		v.tabs = 0
		v.showing = func(ctx context.Context) bool { return chooser.ShowsTab(ctx, w, first) }
		v.show = func(ctx context.Context) error { return chooser.ChooseTab(ctx, w, first) }
	}
	return []view{v}, nil
}
