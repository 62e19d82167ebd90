package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/window"
)

// Jump brings the process's pane to the front and then raises its window. An
// error says how far it came. A tab that cannot be chosen does not keep the window down.
func (sv *Survey) Jump(ctx context.Context, t Target) error {
	r := sv.best(ctx, sv.routes(ctx, t, nil))
	var selected *step // the innermost pane that was brought to the front
	var unchosen error
	err := r.broken
	for i, s := range r.steps {
		if s.show == nil {
			continue
		}
		if err := s.show(ctx); err != nil {
			unchosen, r.steps[i].raises = cmp.Or(unchosen, err), false
		} else if selected == nil {
			selected = &s
		}
	}
	if err == nil {
		err = sv.raise(ctx, r.last())
	}
	_, noDesktop := sv.desktop()
	switch {
	case unchosen != nil && err == nil:
		lack, _ := errors.AsType[desktop.Lack](unchosen)
		return desktop.Lack{Cure: cmp.Or(lack.Cure, desktop.CureTab), Minor: true, Cause: fmt.Errorf("the window is raised, but %w", unchosen)}
	case unchosen != nil:
		return unchosen
	case err == nil:
	case selected == nil:
		return err
	case selected.caller, errors.Is(noDesktop, window.ErrNoDesktop):
		// Through ssh or on a console, the client's terminal is as far as it goes.
	default:
		return fmt.Errorf("%s is selected, but %w", selected.pane.Label, err)
	}
	for _, s := range r.steps {
		if s.caveat != "" {
			return desktop.Lack{Minor: true, Cause: errors.New(s.caveat)}
		}
	}
	return nil
}

// best prefers a route whose window can be raised, then the one that the user is at.
func (sv *Survey) best(ctx context.Context, routes []route) route {
	if len(routes) == 1 {
		return routes[0]
	}
	windows, _ := sv.windows(ctx)
	for _, good := range []func(route) bool{
		func(r route) bool {
			_, err := r.last().window.Pick(windows)
			return r.broken == nil && (err == nil || r.last().raises || r.last().find != nil)
		},
		func(r route) bool { return slices.ContainsFunc(r.steps, func(s step) bool { return s.caller }) },
	} {
		if i := slices.IndexFunc(routes, good); i >= 0 {
			return routes[i]
		}
	}
	return routes[0]
}

func (sv *Survey) raise(ctx context.Context, s step) error {
	if s.lost != nil {
		return s.lost
	}
	d, err := sv.desktop()
	var w window.Window
	var siblings int
	if err == nil {
		w, siblings, err = pickAfterShow(ctx, d, s.view)
	}
	if s.find != nil && (errors.Is(err, window.ErrAmbiguous) || err == nil && s.tabs > siblings) {
		if marked, found := s.find(ctx, sighterOn(ctx, d, s.window)); found {
			w, siblings, err = marked, s.tabs, nil
		}
	}
	if errors.Is(err, window.ErrAmbiguous) {
		err = desktop.Lack{Cure: desktop.CureOneWindow, Cause: err}
	}
	if err != nil && s.raises {
		return nil
	}
	if err == nil {
		err = window.Raise(ctx, d, w)
	}
	if err != nil {
		return fmt.Errorf("the window of %s cannot be raised: %w", s.pane.Label, err)
	}
	if s.tabs > siblings {
		return noTabs(s.pane)
	}
	return nil
}

// pickAfterShow gives a window's title a moment to follow the change of pane.
func pickAfterShow(ctx context.Context, d window.Manager, v view) (w window.Window, siblings int, err error) {
	for tries := 1; ; tries++ {
		windows, err := d.Windows(ctx)
		if err != nil {
			return w, 0, err
		}
		w, err = v.window.Pick(windows)
		if !errors.Is(err, window.ErrAmbiguous) || v.show == nil || v.raises || v.find != nil || v.window.Titled == nil || tries == 5 {
			return w, len(v.window.Owned(windows)), err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
