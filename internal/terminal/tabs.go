package terminal

import (
	"context"
	"time"

	"agentlight/internal/pane"
	"agentlight/internal/text"
)

// paneVariables holds the variable that has a pane's id, for each host that can list its panes. The innermost comes first.
var paneVariables = []struct {
	host     lister
	variable string
}{{tmux{}, "TMUX_PANE"}, {kitty{}, "KITTY_WINDOW_ID"}, {wezterm{}, "WEZTERM_PANE"}}

// Named returns the server and the pane that a process's variables name, if that server can list its panes.
func Named(ids pane.IDs) (server Server, id string, known bool) {
	for _, h := range paneVariables {
		if server, known = h.host.serverIn(ids); known && ids[h.variable] != "" {
			return server, ids[h.variable], true
		}
	}
	return Server{}, "", false
}

// TabNames returns, by pane, the names that the user gave the server's tabs or windows. It is empty if the server does not answer in time.
func (s Server) TabNames() map[string]string {
	const soon = 500 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), soon)
	defer cancel()
	names := map[string]string{}
	if inScope(s) {
		panes, _ := s.Panes(ctx)
		for _, p := range panes {
			names[p.ID] = text.Clean(p.TabName, 24)
		}
	}
	return names
}
