package terminal

import (
	"context"
	"runtime"

	"agentlight/internal/editors"
	"agentlight/internal/proc"
)

// Surroundings describes the terminal of a process. It is zero for a process that has none.
type Surroundings struct {
	Foreground bool // the process leads its terminal
	Maker      int  // the process that made the terminal, such as tmux or xterm
	Editor     bool // that is an editor
	// Clients show the terminal inside their own, as an attached tmux client or sudo does.
	Clients []int
}

// Around returns the surroundings of a process. It changes nothing.
func Around(ctx context.Context, process proc.ID) (around Surroundings) {
	var sv Survey
	s, p, err := sv.locate(ctx, Target{Process: process})
	if !s.inTerminal() {
		return around
	}
	around = Surroundings{Foreground: s.foreground, Maker: s.owner.PID, Editor: editors.Named(s.owner.Name) != nil || p.Host == (companion{}).name()}
	if around.Editor {
		return around
	} else if err != nil {
		around.Clients = popupClients(ctx, &sv, s)
		return around
	}
	views, _ := hostNamed(p.Host).views(ctx, &sv, s, p) // a pane that nobody is attached to has none
	for _, v := range views {
		if v.client != 0 && !v.detached {
			around.Clients = append(around.Clients, v.client)
		}
	}
	return around
}

// popupClients returns the clients of a tmux that made the terminal and lists no pane for it. That is a popup, which only a client can have.
func popupClients(ctx context.Context, sv *Survey, s seat) (pids []int) {
	server, named := tmux{}.serverIn(s.ids)
	if _, pid := splitTmuxVariable(s.ids["TMUX"]); !named || pid != s.owner.PID {
		return nil
	}
	state, _ := tmux{}.state(ctx, sv, Pane{Server: server, owner: s.owner.PID})
	for _, client := range state.clients {
		pids = append(pids, client.pid)
	}
	return pids
}

// inTerminal tells a terminal's program from an editor's or an app's own. On Windows
// no terminal has a path, and a program in one is known by the shell above it.
func (s seat) inTerminal() bool {
	return s.tty != "" || runtime.GOOS == "windows" && proc.IsShell(s.root.Name)
}
