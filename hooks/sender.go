package hooks

import (
	"errors"
	"os"
	"slices"
	"strings"
)

// sender finds the agent that really ran the hook. Other agents run Claude Code's entries
// too, at times without their arguments. An event that nothing shows to be a known agent's is no row, and no error.
func sender(in Invocation, p payload) (_ definition, known bool, _ error) {
	named, exists := in.named, true
	if len(named.file) == 0 {
		named, exists = define(in.Agent)
	}
	shared := named.file.get("shared").Bool()
	switch {
	case exists && (!shared || named.namesItself(p, in)):
		return named, true, nil
	case !exists && in.Agent != "":
		return named, false, errUnknownAgent
	}
	var senders []definition
	for name, extra := range extrasByAgent {
		if extra.sent != nil && extra.sent(p, in) {
			d, _ := define(name)
			senders = append(senders, d)
		}
	}
	switch {
	case len(senders) > 0:
		return slices.MinFunc(senders, definition.compare), true, nil
	case in.Agent != "cursor" && strings.TrimSpace(in.Payload) == "" && in.Getenv("CURSOR_PROJECT_DIR") != "":
		return named, false, nil // Cursor's way of running a line keeps the payload from another agent's entry
	case !exists:
		return named, false, errUnknownAgent
	}
	return named, !foreign(p), nil
}

var errUnknownAgent = errors.New("unknown agent")

// namesItself is true if the agent's own variable names the payload's session. An inherited one names another.
func (d definition) namesItself(p payload, in Invocation) bool {
	session := in.Getenv(d.file.get("process").Get("session_env").Text())
	return session != "" && session == p.text("session_id")
}

// foreign is true for a payload with members which only other agents add to a shared entry's.
func foreign(p payload) bool {
	return slices.ContainsFunc([]string{"timestamp", "sessionId", "hookEventName"}, func(name string) bool { return p.get(name).Exists() })
}

// parentOf finds the session of a subagent whose events name only itself: the one in the same
// process that lists it, or else the one that was heard of last. It is empty if there is none.
func (s Store) parentOf(agent string, e event) string {
	var latest Record
	entries, _ := os.ReadDir(s.dirs.Sessions())
	for _, entry := range entries {
		id, ok := IDOf(entry.Name())
		if !ok || !strings.HasPrefix(id, agent) {
			continue
		}
		r, err := s.Read(id)
		switch {
		case err != nil || r.Ended || r.Agent != agent || r.Process != e.runner.ID:
		case slices.Contains(r.Subagents, e.actor):
			return r.Session
		case r.Updated > latest.Updated:
			latest = r
		}
	}
	return latest.Session
}
