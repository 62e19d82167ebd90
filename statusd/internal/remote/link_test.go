package remote

import (
	"testing"

	"agentlight/internal/status"
	"agentlight/statusd/internal/link"
)

func TestAHostCannotTakeTheIDOfAnotherHostsRow(t *testing.T) {
	var links Links
	const id = "claude-0badc0de"
	list := func(host string) status.Session {
		news := hostStatus{
			sessions: []status.Session{{ID: id, Agent: "claude", Host: host}},
			rows:     map[string]farRow{id: {seen: status.Action{Session: "on " + host}}},
		}
		links.take(host, &connection{client: new(link.Client)}, news)
		return news.sessions[0]
	}
	first, second := list("box"), list("gpu")
	if first.ID != id || second.ID == id || list("box").ID != id || list("gpu").ID != second.ID {
		t.Errorf("the ids are %s and %s, or do not stay so", first.ID, second.ID)
	}
	for _, row := range []status.Session{first, second} {
		if far, err := links.Reach(row); err != nil || far.seen.Session != "on "+row.Host {
			t.Errorf("the row of %s reaches %q, %v", row.Host, far.seen.Session, err)
		}
	}
}
