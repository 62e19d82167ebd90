package terminal

import (
	"context"
	"slices"

	"agentlight/internal/desktop/presence"
	"agentlight/internal/desktop/window"
)

// Look says whether the user is looking at a pane, and where a change would show.
type Look struct {
	// Looking is set if the pane is in front and its window active. Unknown is false.
	Looking bool
	// Inputs are the terminals that carry keys to it, and sockets that a first
	// client touches. Outputs are the terminals of clients, which are redrawn
	// when another pane comes to the front.
	Inputs, Outputs []string
	// Painters are the multiplexers that draw on those.
	Painters []Painter
	// Windowed is set if it may have a window, so that the desktop matters.
	Windowed bool
}

// Painter is a process that draws on a client's terminal.
type Painter struct {
	PID int
	TTY string
}

// Look finds out whether the user is looking at the process's pane.
func (sv *Survey) Look(ctx context.Context, t Target) (look Look) {
	for _, r := range sv.routes(ctx, t, nil) {
		for i, s := range r.steps {
			if s.pane.TTY != "" {
				look.Inputs = append(look.Inputs, s.pane.TTY)
			}
			// A pane without a label only passes its program's output on.
			if s.pane.TTY != "" && i > 0 && r.steps[i-1].pane.Label != "" {
				look.Outputs = append(look.Outputs, s.pane.TTY)
				look.Painters = append(look.Painters, Painter{r.steps[i-1].pane.owner, s.pane.TTY})
			}
			// The companion describes its window anew when another tab comes to the front.
			if s.pane.Host == (companion{}).name() {
				look.Outputs = append(look.Outputs, s.pane.Address)
			}
			// tmux changes its socket's mode when the first client attaches.
			if s.pane.Host == (tmux{}).name() {
				look.Inputs = append(look.Inputs, s.pane.Address)
			}
		}
		if r.broken == nil {
			look.Windowed = true
			look.Looking = look.Looking || sv.lookingBy(ctx, r)
		}
	}
	return look
}

func (sv *Survey) lookingBy(ctx context.Context, r route) bool {
	last, inner := r.last(), r.steps[:len(r.steps)-1]
	if !last.foreground || slices.ContainsFunc(inner, func(s step) bool { return !s.foreground || !s.showing(ctx) }) {
		return false
	}
	// The window comes before the last pane: asking a macOS terminal is slow.
	return (last.focused || sv.windowActive(ctx, r)) && last.showing(ctx) && !sv.locked(ctx)
}

// Behind reports whether each window that can show the process's pane is known and
// not active. The user cannot come to look at it then without a change on the desktop.
func (sv *Survey) Behind(ctx context.Context, t Target) bool {
	windows, _ := sv.windows(ctx)
	return !slices.ContainsFunc(sv.routes(ctx, t, nil), func(r route) bool {
		owned := r.last().window.Owned(windows)
		return r.broken != nil || len(owned) == 0 || slices.ContainsFunc(owned, func(w window.Window) bool { return w.Active })
	})
}

func (sv *Survey) locked(ctx context.Context) bool {
	locked, _ := once(sv, "locked", func() (bool, error) { return presence.ScreenLocked(ctx), nil })
	return locked
}

func (sv *Survey) windowActive(ctx context.Context, r route) bool {
	last := r.last()
	windows, _ := sv.windows(ctx)
	owned := last.window.Owned(windows)
	someActive := slices.ContainsFunc(owned, func(w window.Window) bool { return w.Active })
	if len(owned) > 0 && (!someActive || last.tracksWindows) {
		return someActive
	}
	if w, err := last.window.Pick(windows); err == nil && last.tabs <= len(owned) {
		return w.Active
	}
	// The desktop cannot tell, but the terminal may have told a client.
	return len(r.steps) > 1 && r.steps[len(r.steps)-2].focused
}
