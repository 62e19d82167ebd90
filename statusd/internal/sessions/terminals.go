package sessions

import (
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// sandboxEnded is true once the process that was found for a session in another pid namespace has ended.
func (t *Table) sandboxEnded(e *entry) bool {
	r := e.record()
	return t.Daemon && r != nil && !r.Ended && r.Unseen == e.sandboxedAs && len(e.sandboxed) > 0 && !slices.ContainsFunc(e.sandboxed, t.alive)
}

// mayBeGone is true if one of the terminals that the session may be in has closed.
func (t *Table) mayBeGone(r *hooks.Record) bool {
	return slices.ContainsFunc(r.Candidates, func(id proc.ID) bool { return !t.alive(id) })
}

// findTerminal tells by their screens which of several terminals has a session's open turn:
// the one that is busy with no other session, while all the others are known not to be.
func (t *Table) findTerminal(e *entry) {
	r := e.written
	if !t.Daemon || r == nil || len(r.Candidates) < 2 || !r.Turn.Open() {
		return
	}
	// A screen may show a turn a moment before its hook has run.
	began := r.Turn.Opened.Time().Add(-time.Second)
	var busy []proc.ID
	for _, program := range r.Candidates {
		switch light, since := t.shownBy(r.Agent, program); {
		case t.runsAnotherTurn(r.Agent, program):
		case light == "":
			return
		case light == status.Working || light == status.Waiting:
			if since.Before(began) {
				return
			}
			busy = append(busy, program)
		}
	}
	if len(busy) == 1 {
		t.bindings[e] = busy[0]
	}
}

// shownBy returns what a program's terminal was last seen to show. The light is empty if it is not read.
func (t *Table) shownBy(agent string, program proc.ID) (light status.Light, since time.Time) {
	for _, id := range t.lineage(program) {
		for file := range t.observations[anchor{name: agent, process: id}] {
			if o := file.Observation; o.Since.After(since) {
				light, since = o.State.Light(), o.Since
			}
		}
	}
	return light, since
}

// runsAnotherTurn is true if a session that is tied to the program has a turn which neither its hooks nor its log have ended.
func (t *Table) runsAnotherTurn(agent string, program proc.ID) bool {
	for e := range t.byAnchor[anchor{name: agent, process: program}] {
		if r := e.record(); r != nil && r.Process == program && r.Turn.Open() && e.logs.End.At.Before(r.Turn.Active.Time()) {
			return true
		}
	}
	return false
}
