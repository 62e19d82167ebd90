package terminal

import (
	"context"
	"errors"
	"slices"
	"time"

	"agentlight/internal/desktop/window"
	"agentlight/internal/proc"
)

// Place is where the user was before a jump. It holds only ids, and may be stored.
type Place struct {
	Window    string `json:"window,omitempty"`
	WindowPID int    `json:"window_pid,omitempty"`
	// Panes are those that the jump took from the front, innermost first.
	Panes []FrontPane `json:"panes,omitempty"`
}

// FrontPane is a pane that was in front in one client of its host.
type FrontPane struct {
	Process proc.ID `json:"process"`
	Client  int     `json:"client,omitempty"`
}

// placeLimit bounds the search for the panes in front, which delays the jump.
const placeLimit = time.Second

// Leaving returns the place that a jump to the process would leave. It reports
// false if the user is there already, or if nothing tells where they are.
func (sv *Survey) Leaving(ctx context.Context, t Target) (from Place, moves bool) {
	r := sv.best(ctx, sv.routes(ctx, t, nil))
	windows, _ := sv.windows(ctx)
	ctx, cancel := context.WithTimeout(ctx, placeLimit)
	defer cancel()
	for _, s := range r.steps {
		if s.show != nil && !s.showing(ctx) {
			from.Panes = append(from.Panes, sv.inFrontOf(ctx, s)...)
		}
	}
	if i := slices.IndexFunc(windows, func(w window.Window) bool { return w.Active }); i >= 0 {
		from.Window, from.WindowPID = windows[i].ID, windows[i].PID
	}
	return from, len(from.Panes) > 0 || from.Window != "" && !sv.windowActive(ctx, r)
}

// inFrontOf finds the panes that the step's client shows, one for each of the host's windows.
func (sv *Survey) inFrontOf(ctx context.Context, s step) (fronts []FrontPane) {
	for _, sibling := range proc.Children(s.pane.owner) {
		candidate := FrontPane{sibling.ID, s.client}
		if v, ok := sv.viewOf(ctx, candidate); ok && v.showing(ctx) {
			fronts = append(fronts, candidate)
		} else if ctx.Err() != nil {
			break
		}
	}
	return fronts
}

func (sv *Survey) viewOf(ctx context.Context, front FrontPane) (view, bool) {
	s, p, err := sv.locate(ctx, Target{Process: front.Process})
	if err != nil {
		return view{}, false
	}
	views, _ := hostNamed(p.Host).views(ctx, sv, s, p)
	i := slices.IndexFunc(views, func(v view) bool { return v.client == front.Client && v.show != nil })
	if i < 0 {
		return view{}, false
	}
	return views[i], true
}

// Return brings the place's panes back to the front, and raises its window.
func (sv *Survey) Return(ctx context.Context, to Place) error {
	shown := false
	for _, front := range to.Panes {
		if v, ok := sv.viewOf(ctx, front); ok {
			if err := v.show(ctx); err != nil {
				return err
			}
			shown = true
		}
	}
	if to.Window == "" {
		if !shown {
			return errors.New("its pane has closed")
		}
		return nil
	}
	windows, err := sv.windows(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(windows, func(w window.Window) bool { return w.ID == to.Window && w.PID == to.WindowPID })
	if i < 0 {
		return errors.New("its window has closed")
	}
	d, _ := sv.desktop() // it has listed the windows
	return window.Raise(ctx, d, windows[i])
}
