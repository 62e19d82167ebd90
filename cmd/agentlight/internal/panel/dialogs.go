package panel

import (
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/internal/status"
)

// dialogOf returns the keys of the session's open dialog, if they are known. Only a
// hook says which dialog is open: in another one, the same key could mean anything.
func dialogOf(s status.Session) (keys hooks.Keys, known bool) {
	agent, _ := hooks.Find(s.Agent)
	keys = agent.Keys
	hooked := s.Source == status.FromHook || slices.Contains(s.Sources, status.FromHook)
	return keys, hooked && s.Kind == status.Permission && keys.Yes != "" && (keys.Except == "" || keys.Except != s.Tool)
}

// keyFor turns y and n, which most dialogs ignore, into the keys of the session's dialog.
func keyFor(s status.Session, key string) string {
	switch keys, known := dialogOf(s); {
	case known && key == "y":
		return keys.Yes
	case known && key == "n":
		return keys.No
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
