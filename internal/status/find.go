package status

import (
	"fmt"
	"strings"
)

// Find returns the one session that name picks: an id, an alias, a project's
// name or the start of an id, tried in that order.
func (s Snapshot) Find(name string) (Session, error) {
	for _, picks := range []func(Session) bool{
		func(s Session) bool { return s.ID == name },
		func(s Session) bool { return s.Alias == name },
		func(s Session) bool { return s.Project == name },
		func(s Session) bool { return strings.HasPrefix(s.ID, name) },
	} {
		var found Session
		var ids []string
		for _, session := range s.Sessions {
			if name != "" && picks(session) {
				found, ids = session, append(ids, session.ID)
			}
		}
		if len(ids) == 1 {
			return found, nil
		} else if len(ids) > 1 {
			const shown = 5
			return Session{}, fmt.Errorf("%q fits %d sessions; name one by its id, such as %s",
				name, len(ids), strings.Join(ids[:min(len(ids), shown)], ", "))
		}
	}
	return Session{}, fmt.Errorf("no session is called %q; `agentlight status` lists them", name)
}
