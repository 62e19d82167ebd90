package terminal

import (
	"cmp"
	"context"
	"strconv"

	"agentlight/internal/desktop"
	"agentlight/internal/text"
)

// plain is any terminal that offers no control from outside, such as xterm or
// Windows Terminal. All that can be done is to raise its window.
type plain struct{}

func (plain) name() string { return "terminal" }

func (h plain) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	return Pane{Server: Server{Host: h.name()}, Label: cmp.Or(text.Clean(s.owner.Name, 24), "console")}, nil
}

func (plain) views(_ context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	return []view{windowOnly(sv, s)}, nil
}

func windowOnly(sv *Survey, s seat) view {
	tabs, _ := once(sv, s.owner, func() (int, error) { return terminalsOf(s.owner.PID), nil })
	native, _ := strconv.ParseUint(s.ids["WINDOWID"], 0, 64)
	return view{window: desktop.WindowQuery{PIDs: s.windowPIDs, Native: native}, showing: known(true), tabs: tabs}
}

// noTabs says why the pane's tab could not be chosen.
func noTabs(p Pane) string {
	if p.refusal != nil {
		return "its tab must be chosen by hand: " + p.refusal.Error()
	}
	return "it has several tabs or windows, which cannot be chosen from outside"
}
