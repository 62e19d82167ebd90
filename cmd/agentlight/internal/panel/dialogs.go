package panel

import (
	"slices"
	"time"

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

// dialogOf returns the session's open dialog, if it is known. Only a hook's word
// says which one that is: in another one, 1 could mean anything.
func dialogOf(s status.Session) (dialog, bool) {
	i := slices.IndexFunc(dialogs, func(d dialog) bool { return d.agent == s.Agent && (d.except == "" || d.except != s.Tool) })
	hooked := s.Source == status.FromHook || slices.Contains(s.Sources, status.FromHook)
	if i < 0 || s.Kind != status.Permission || !hooked {
		return dialog{}, false
	}
	return dialogs[i], true
}

// keyFor turns y and n into the keys of the session's dialog.
func keyFor(s status.Session, key string) string {
	switch d, known := dialogOf(s); {
	case known && key == "y":
		return d.yes
	case known && key == "n":
		return d.no
	}
	return key
}

// reply is a y, n, Enter or Esc that was sent to a request.
type reply struct {
	session, episode, key string
	at                    time.Time
}

// doubles reports whether a key would answer r's request a second time. The
// list shows an answered request for a moment longer than the agent does, so
// that key would reach whatever came next. An unknown dialog may need y and then Enter.
func (r reply) doubles(s status.Session, key string, now time.Time) bool {
	_, oneKey := dialogOf(s)
	return r.session == s.ID && r.episode == s.Episode && now.Sub(r.at) < swapWithin && (oneKey || key == r.key)
}
