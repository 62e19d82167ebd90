// Package pane holds the ids by which a terminal pane can be found again.
package pane

// IDs maps the few environment variables that name a pane to their values.
// They are inherited and can be stale: check them against the agent's process
// before acting on them.
type IDs map[string]string

// variables is all of the environment that agentlight ever stores.
var variables = [...]string{
	"TMUX", "TMUX_PANE",
	"ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID",
	"KITTY_WINDOW_ID", "KITTY_LISTEN_ON", "KITTY_PID",
	"WEZTERM_PANE", "WEZTERM_UNIX_SOCKET",
	"KONSOLE_DBUS_SERVICE",
	"ITERM_SESSION_ID", "GHOSTTY_SURFACE_ID", "WT_SESSION", "TERM_PROGRAM", "WINDOWID",
	WrapperSocket,
}

// WrapperSocket names the control socket of the `agentlight run` that owns the pane.
const WrapperSocket = "AGENTLIGHT_SOCKET"

const maxValue = 512

// FromEnv collects the ids from an environment. It returns nil if there are none.
func FromEnv(getenv func(string) string) IDs {
	var ids IDs
	for _, name := range variables {
		if value := getenv(name); value != "" && len(value) <= maxValue {
			if ids == nil {
				ids = IDs{}
			}
			ids[name] = value
		}
	}
	return ids
}
