package hooks

import (
	"slices"

	"agentlight/internal/status"
)

// noteSubagent lists the subagent that an event comes from, if the event shows that it runs.
func (r *Record) noteSubagent(e event) {
	if e.actor == "" || e.kind != subagentStart && e.kind != toolStart && e.kind != ask {
		return
	}
	isNew := !slices.Contains(r.Subagents, e.actor)
	if e.byKind { // each start counts, and the id in a request is one that no end will name
		isNew = e.kind == subagentStart
	}
	if isNew {
		r.Subagents = appendCapped(r.Subagents, e.actor)
	}
	if isNew && r.waitsForSubagent() {
		r.Awaited = appendCapped(r.Awaited, e.actor)
	}
	// Its call may have started under no name, and must not end with the main agent's.
	if i := slices.IndexFunc(r.Calls, func(c Call) bool { return c.ID == e.call }); i >= 0 && e.kind == ask {
		r.Calls[i].Actor = e.actor
	}
}

func (r *Record) endSubagent(id string, now Millis) {
	if r.unlist(id) {
		r.Handback = now
	}
	r.drop(func(actor string) bool { return actor == id })
}

func (r *Record) unlist(id string) bool {
	i := slices.Index(r.Subagents, id)
	if i >= 0 {
		r.Subagents = slices.Delete(r.Subagents, i, i+1)
	}
	return i >= 0
}

// endWithTurn ends the main agent's calls and requests, and those of each subagent that cannot outlive the turn.
func (r *Record) endWithTurn(e event) {
	before := slices.Clone(r.Subagents)
	switch {
	case e.running != nil:
		r.Subagents = e.running[:min(len(e.running), maxOpen)]
	case e.outcome != status.Done:
		for _, id := range r.Awaited {
			r.unlist(id)
		}
		if e.outcome != status.Idle {
			r.forgetQuietSubagents()
		}
	}
	r.drop(func(actor string) bool {
		return actor == "" || slices.Contains(before, actor) && !slices.Contains(r.Subagents, actor)
	})
}

// forgetQuietSubagents is for a turn that failed, since its subagents may have failed too, and
// without a word. One that lives is listed again at its next tool. One that asks stays.
func (r *Record) forgetQuietSubagents() {
	r.Subagents = slices.DeleteFunc(r.Subagents, func(id string) bool {
		return !slices.ContainsFunc(r.Requests, func(q Request) bool { return q.Actor == id })
	})
}

// waitsForSubagent reports whether a call is open that lasts as long as its subagent.
func (r *Record) waitsForSubagent() bool {
	return slices.ContainsFunc(r.Calls, func(c Call) bool { return c.Delegates })
}

// delegating reports whether a subagent is running.
func (r *Record) delegating() bool { return len(r.Subagents) > 0 || r.waitsForSubagent() }
