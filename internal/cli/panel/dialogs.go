package panel

import (
	"slices"

	"agentlight/internal/status"
)

// dialog holds the keys with which an agent's permission dialog allows a call once, and refuses it.
type dialog struct {
	agent, yes, no string
	except         string // a tool whose first choice grants more than one call
}

// Most of these dialogs ignore y and n.
var dialogs = []dialog{
	{agent: "claude", yes: "1", no: "esc", except: "ExitPlanMode"},
	{agent: "codex", yes: "y", no: "esc"},
	{agent: "copilot", yes: "1", no: "esc"},
	{agent: "gemini", yes: "1", no: "esc"},
	{agent: "opencode", yes: "enter", no: "esc"},
}

// keyFor turns y and n into the keys of the session's dialog. Only a hook's word
// says which dialog is open: in another one, 1 could mean anything.
func keyFor(s status.Session, key string) string {
	i := slices.IndexFunc(dialogs, func(d dialog) bool { return d.agent == s.Agent && (d.except == "" || d.except != s.Tool) })
	hooked := s.Source == status.FromHook || slices.Contains(s.Sources, status.FromHook)
	switch {
	case i < 0 || s.Kind != status.Permission || !hooked:
	case key == "y":
		return dialogs[i].yes
	case key == "n":
		return dialogs[i].no
	}
	return key
}
