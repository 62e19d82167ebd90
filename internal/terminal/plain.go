package terminal

import (
	"cmp"
	"context"
	"slices"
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

// relay is a program that runs in a terminal and makes another inside it.
type relay struct{}

var (
	// wholeRelays fill their terminal with the inner one.
	wholeRelays = []string{"sudo", "su", "script", "asciinema", "agentlight"}
	// textEditors may have the inner terminal in any buffer.
	textEditors = []string{"nvim", "vim"}
)

func (relay) name() string { return "relay" }

func (h relay) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	if !slices.Contains(wholeRelays, s.owner.Name) && !slices.Contains(textEditors, s.owner.Name) {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}}, nil
}

func (relay) views(_ context.Context, _ *Survey, s seat, _ Pane) ([]view, error) {
	if slices.Contains(textEditors, s.owner.Name) {
		// Neovim's terminals belong to a server process, whose parent is on screen.
		return []view{{
			client: s.windowPIDs[len(s.windowPIDs)-1], showing: known(false),
			caveat: s.owner.Name + " is in front, but the agent's buffer must be chosen by hand",
		}}, nil
	}
	return []view{{client: s.owner.PID, showing: known(true)}}, nil
}
