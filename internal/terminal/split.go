package terminal

import (
	"context"
	"errors"
	"os"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
)

type splitter interface {
	// split runs command in this process's folder, in a new pane beside p, and
	// leaves the focus where it is.
	split(ctx context.Context, p Pane, command []string) error
}

// Split runs command in a new pane beside the one that this process was started from.
func Split(ctx context.Context, command []string) error {
	p := ownPane(ctx)
	h, ok := hostNamed(p.Host).(splitter)
	if !ok {
		return errors.New("there is no pane to split here; run this inside tmux, zellij, WezTerm, or kitty with remote control")
	}
	return h.split(ctx, p, command)
}

func ownPane(ctx context.Context) Pane {
	var sv Survey
	ids := pane.FromEnv(os.Getenv)
	// An agent's tools have no terminal of their own, but the agent has.
	for _, process := range proc.Lineage(os.Getpid()) {
		if p, err := sv.outerPane(ctx, Target{Process: process.ID, IDs: ids}); err == nil && len(ids) > 0 {
			return p
		}
		// A command bound to a tmux key is a child of the server, with no terminal.
		if server, ok := (tmux{}).serverIn(ids); ok && (tmux{}).runsAs(process.Name) {
			return Pane{Server: server, ID: ids["TMUX_PANE"], owner: process.PID}
		}
	}
	return Pane{}
}
