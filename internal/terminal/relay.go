package terminal

import (
	"context"
	"slices"

	"agentlight/internal/proc"
)

// relay is a program that runs in a terminal and makes another inside it, such as sudo, script or a shell completer.
type relay struct{}

var (
	// knownRelays count even while they are suspended or in a pipeline, and on Windows, where a console's modes cannot be read.
	knownRelays = []string{"sudo", "su", "script", "asciinema", "agentlight"}
	// textEditors may have the inner terminal in any buffer.
	textEditors = []string{"nvim", "vim"}
)

func (relay) name() string { return "relay" }

func (h relay) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	if outerEnd(s) == 0 {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}}, nil
}

func (relay) views(_ context.Context, _ *Survey, s seat, _ Pane) ([]view, error) {
	v := view{client: outerEnd(s), showing: known(true)}
	if slices.Contains(textEditors, s.owner.Name) {
		v.showing, v.caveat = known(false), s.owner.Name+" is in front, but the agent's buffer must be chosen by hand"
	} else if terminalsOf(s.owner.PID) > 1 {
		v.showing, v.caveat = known(false), "the program that holds the agent's terminal is in front, but it has several, so choose it by hand"
	}
	return []view{v}, nil
}

// outerEnd returns the relay's process in the outer terminal, or 0 if the seat's owner is no relay.
//
// A terminal emulator that was started from a shell has an outer terminal too. Only a relay
// leads that and has taken its keys over. In Neovim and dtach, the owner's parent does.
func outerEnd(s seat) int {
	switch {
	case slices.Contains(knownRelays, s.owner.Name):
		return s.owner.PID
	case slices.Contains(textEditors, s.owner.Name):
		return s.windowPIDs[len(s.windowPIDs)-1]
	case s.tty == "" || s.ids["WINDOWID"] != "" && s.ids["WINDOWID"] != proc.Getenv(s.owner.PID)("WINDOWID"):
		return 0
	}
	for _, pid := range s.windowPIDs {
		if p, err := proc.Stat(pid); err == nil && p.Group == p.Foreground && isRaw(proc.TTY(pid)) {
			return pid
		}
	}
	return 0
}
