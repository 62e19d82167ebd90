package terminal

import (
	"context"
	"slices"
)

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
