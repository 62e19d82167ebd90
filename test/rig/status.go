//go:build linux

package rig

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"agentlight/internal/status"
)

// Gone stands for the state of a session that has no row.
const Gone status.State = "gone"

// Hold is how long Settles watches a state.
const Hold = time.Second

// Set changes one of agentlight's settings.
func (w *World) Set(key, value string) {
	w.t.Helper()
	w.Run("agentlight", "config", "set", "--", key, value)
}

// Daemon starts `agentlight daemon`. It does not wait: the daemon reads at its
// start whatever happened before.
func (w *World) Daemon() *Process {
	w.t.Helper()
	return w.Start("agentlight", "daemon")
}

// Status runs `agentlight status --json`.
func (w *World) Status() status.Snapshot {
	w.t.Helper()
	var snapshot status.Snapshot
	w.check(json.Unmarshal([]byte(w.Run("agentlight", "status", "--json")), &snapshot))
	return snapshot
}

// Row returns the one session that who names by id, agent, project or alias; an
// empty who names any. With no such session the state is Gone.
func (w *World) Row(who string) status.Session {
	w.t.Helper()
	return rowOf(w.Status(), who)
}

func rowOf(snapshot status.Snapshot, who string) status.Session {
	rows := slices.DeleteFunc(slices.Clone(snapshot.Sessions), func(s status.Session) bool {
		return who != "" && !slices.Contains([]string{s.ID, s.Agent, s.Project, s.Alias}, who)
	})
	switch len(rows) {
	case 0:
		return status.Session{State: Gone}
	case 1:
		return rows[0]
	default:
		return status.Session{State: status.State(fmt.Sprint(len(rows), " rows"))}
	}
}

// Reaches waits until who's Row is in one of the states, and returns it.
func (w *World) Reaches(who string, states ...status.State) status.Session {
	w.t.Helper()
	var row status.Session
	if !poll(Patience, func() bool { row = w.Row(who); return slices.Contains(states, row.State) }) {
		w.t.Fatalf("session %q is %s (%s); waited in vain for %s", who, row.State, row.Why, states)
	}
	return row
}

// AwaitSession waits until an agent that has just started has named its session.
// Until then it may have a row from its screen, under another id.
func (w *World) AwaitSession(who string) {
	w.t.Helper()
	w.Until(who+" has named its session", func() bool {
		row := w.Row(who)
		return row.State == status.Idle && row.Source != status.FromScreen
	})
}

// Settles is Reaches, and then checks that the state holds.
func (w *World) Settles(who string, states ...status.State) status.Session {
	w.t.Helper()
	row := w.Reaches(who, states...)
	if poll(Hold, func() bool { row = w.Row(who); return !slices.Contains(states, row.State) }) {
		w.t.Fatalf("session %q reached %s, but went on to %s (%s)", who, states, row.State, row.Why)
	}
	return row
}
