package terminal

import (
	"context"
	"errors"
	"slices"

	"agentlight/internal/desktop/window"
	"agentlight/internal/proc"
)

// Survey is one look at the terminals and the desktop. It asks each question
// only once, so twenty sessions in one tmux cost one call. The zero value is ready,
// for one goroutine and one moment.
type Survey struct {
	// Desktop replaces the desktop that this process runs on.
	Desktop window.Manager
	answers map[any]answer
	earlier map[any]answer // the previous Survey's, of which only the seats are reused
}

// Next returns a Survey for a later moment. It asks everything again but for
// the processes' places in the process tree, which are most of the work.
func (sv *Survey) Next() *Survey { return &Survey{Desktop: sv.Desktop, earlier: sv.answers} }

func (sv *Survey) seat(t Target) (seat, error) {
	s, err := once(sv, t.Process, func() (seat, error) {
		if s, ok := sv.earlier[t.Process].value.(seat); ok && s.tty != "" && t.Process.Start != 0 {
			if now, err := proc.Stat(t.Process.PID); err == nil && now.ID == t.Process {
				s.foreground = now.Group == now.Foreground
				return s, nil
			}
		}
		return t.seat()
	})
	s.folder = t.Folder // one editor process has many
	return s, err
}

type answer struct {
	value any
	err   error
}

func once[T any](sv *Survey, question any, find func() (T, error)) (T, error) {
	a, asked := sv.answers[question]
	if !asked {
		a.value, a.err = find()
		if sv.answers == nil {
			sv.answers = map[any]answer{}
		}
		sv.answers[question] = a
	}
	value, _ := a.value.(T)
	return value, a.err
}

func (sv *Survey) desktop() (window.Manager, error) {
	if sv.Desktop != nil {
		return sv.Desktop, nil
	}
	return window.CurrentManager()
}

func (sv *Survey) windows(ctx context.Context) ([]window.Window, error) {
	return once(sv, "windows", func() ([]window.Window, error) {
		d, err := sv.desktop()
		if err != nil {
			return nil, err
		}
		return d.Windows(ctx)
	})
}

func (sv *Survey) processes() []proc.Info {
	all, _ := once(sv, "processes", func() ([]proc.Info, error) { return proc.All(), nil })
	return all
}

// Locate returns the pane whose terminal the process has.
func (sv *Survey) Locate(ctx context.Context, t Target) (Pane, error) {
	_, p, err := sv.locate(ctx, t)
	return p, err
}

func (sv *Survey) locate(ctx context.Context, t Target) (s seat, p Pane, err error) {
	s, err = sv.seat(t)
	if err != nil {
		return s, p, err
	}
	for _, h := range hosts {
		p, err = h.locate(ctx, sv, s)
		if !errors.Is(err, errNotHere) {
			break
		}
	}
	p.TTY, p.PID, p.owner = s.tty, s.root.PID, s.owner.PID
	return s, p, err
}

// maxNesting bounds the terminals within terminals, which can form a ring.
const maxNesting = 6

// outerPane is Locate, but looks through hosts that only pass a terminal on.
func (sv *Survey) outerPane(ctx context.Context, t Target) (p Pane, err error) {
	for range maxNesting {
		p, err = sv.Locate(ctx, t)
		if err != nil || p.Label != "" {
			break
		}
		t = Target{Process: proc.ID{PID: p.owner}}
	}
	return p, err
}

// Label says in a few words where the process runs, or is empty.
func (sv *Survey) Label(ctx context.Context, t Target) string {
	if p, err := sv.outerPane(ctx, t); err == nil {
		return p.Label
	}
	return ""
}

// A step is a pane and one view of it.
type step struct {
	pane Pane
	view
	foreground bool // the process that was sought leads the pane's terminal
}

// A route leads from a pane outwards, to a window unless it is broken.
type route struct {
	steps  []step
	broken error
}

func (r route) last() step { return r.steps[len(r.steps)-1] }

// routes returns every way in which the process's terminal reaches a screen:
// at least one, best first. It changes nothing.
func (sv *Survey) routes(ctx context.Context, t Target, inner []step) (found []route) {
	if len(inner) == maxNesting {
		return []route{{inner, errors.New("its terminals are nested too deeply")}}
	}
	var views []view
	s, p, err := sv.locate(ctx, t)
	if err == nil {
		views, err = hostNamed(p.Host).views(ctx, sv, s, p)
	}
	if err != nil {
		return []route{{append(slices.Clip(inner), step{pane: p, view: view{showing: known(false)}}), err}}
	}
	for _, v := range views {
		steps := append(slices.Clip(inner), step{p, v, s.foreground})
		if v.client == 0 {
			found = append(found, route{steps: steps})
		} else {
			found = append(found, sv.routes(ctx, Target{Process: proc.ID{PID: v.client}}, steps)...)
		}
	}
	return found
}
