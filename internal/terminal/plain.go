package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/window"
	"agentlight/internal/proc"
	"agentlight/internal/text"
)

// plain is any terminal that offers no control from outside, such as xterm.
// All that can be done is to raise its window.
type plain struct{}

func (plain) name() string { return "terminal" }

func (h plain) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	return Pane{Server: Server{Host: h.name()}, Label: cmp.Or(text.Clean(s.owner.Name, 24), "console")}, nil
}

func (plain) views(_ context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	v := windowOnly(sv, s)
	// VTE, on which Console, Ptyxis and Xfce's terminal are built, has a stack of titles since 0.54.
	if vte, _ := strconv.Atoi(proc.Getenv(s.root.PID)("VTE_VERSION")); vte >= 5400 && v.tabs > 1 {
		v.find = func(_ context.Context, sighted sighter) (window.Window, bool) {
			mark := newMark()
			restore, err := markTerminal(s.tty, mark)
			if err != nil {
				return window.Window{}, false
			}
			defer restore()
			return sighted(mark, markPatience/4)
		}
	}
	return []view{v}, nil
}

func windowOnly(sv *Survey, s seat) view {
	tabs, _ := once(sv, s.owner, func() (int, error) { return terminalsOf(s.owner.PID), nil })
	native, _ := strconv.ParseUint(s.ids["WINDOWID"], 0, 64)
	return view{window: window.Query{PIDs: s.windowPIDs, Native: native}, showing: known(true), tabs: tabs}
}

// noTabs says why the pane's tab could not be chosen, once its window is raised.
func noTabs(p Pane) error {
	cure, why := desktop.CureTab, "it has several tabs or windows, which cannot be chosen from outside"
	if p.refusal != nil {
		why = "its tab must be chosen by hand: " + p.refusal.Error()
	}
	if errors.Is(p.refusal, errKittyClosed) {
		cure = desktop.CureKitty
	}
	return desktop.Lack{Cure: cure, Minor: true, Cause: fmt.Errorf("the window of %s is raised, but %s", p.Label, why)}
}
