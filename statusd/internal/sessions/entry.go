package sessions

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
)

// gapPoll is how often a session is read while it waits for a signal that has no event.
const gapPoll = 200 * time.Millisecond

// entry is one row with all that it is made from.
type entry struct {
	id      string
	written *hooks.Record   // by the hooks
	found   *hooks.Record   // in the agent's own files
	remote  *status.Session // by another machine
	seen    []*evidenceFile
	damaged time.Time // when its file, which is no record, was written

	reader  agentlogs.Reader
	problem error
	answers map[string]agentlogs.Answer

	// The keys under which the table indexes it.
	paths     []string
	processes []proc.ID
	anchors   []anchor
	feed      Feed

	row   status.Session
	shown bool
	due   time.Time

	clockSet time.Duration // how far forward, since it was last resolved
}

func (e *entry) record() *hooks.Record { return cmp.Or(e.written, e.found) }

// Before orders the queue of entries that are due.
func (e *entry) Before(other *entry) bool { return e.due.Before(other.due) }

// touch returns the entry with this id, and marks it for resolving.
func (t *Table) touch(id string) *entry {
	e := t.entries[id]
	if e == nil {
		e = &entry{id: id}
		t.entries[id] = e
	}
	t.dirty[e] = true
	return e
}

// gone reports whether none of the record's possible processes still runs.
func (t *Table) gone(r *hooks.Record) bool {
	if r.Process.PID != 0 {
		return !t.alive(r.Process)
	}
	return len(r.Candidates) > 0 && !slices.ContainsFunc(r.Candidates, t.alive)
}

// resolve brings one row up to date.
func (t *Table) resolve(e *entry, now time.Time) (status.Change, bool) {
	in := resolve.Evidence{ID: e.id, Record: e.record(), Remote: e.remote, Mark: t.marks.Sessions[e.id], Answers: e.answers}
	for _, file := range e.seen {
		in.Observations = append(in.Observations, *file.Observation)
	}
	if r := in.Record; r != nil {
		in.Gone, in.RunnerGone = t.gone(r), r.Runner.PID != 0 && !t.alive(r.Runner)
		if e.reader != nil {
			in.Logs = e.reader.Read(*r, now)
		}
	}
	e.problem = in.Logs.Problem
	in.Jumps = t.jumps(e, in, now)
	result := resolve.Resolve(in, resolve.Options{StoppedFor: t.settings.Light.StoppedFor, HideHeadless: t.settings.HideHeadless, Presence: t.conditions.Presence}, now)

	next := result.Next
	e.answers = result.Answers
	fed := slices.ContainsFunc(in.Observations, func(s evidence.Observation) bool { return s.Source == status.FromSocket })
	if poll := now.Add(gapPoll); in.Logs.Poll && !fed && result.Session.State == status.AwaitingInput &&
		(next.IsZero() || poll.Before(next)) {
		next = poll
	}
	delete(t.ended, e)
	if result.Over && e.written != nil || !e.damaged.IsZero() {
		t.ended[e] = true
		if expiry := t.expiry(e); expiry.After(now) {
			next = cmp.Or(next, expiry)
		} else {
			t.expired = append(t.expired, e)
		}
	}
	t.schedule(e, next)
	change, changed := t.show(e, result)
	if e.record() == nil && e.remote == nil && len(e.seen) == 0 && !t.ended[e] && !t.dirty[e] {
		delete(t.entries, e.id)
	}
	return change, changed
}

// schedule has the entry resolved again at due, or never if due is zero.
func (t *Table) schedule(e *entry, due time.Time) {
	t.due.Remove(e)
	e.due = due
	if !due.IsZero() {
		t.due.Put(e)
	}
}

// show puts the result in the ordered list.
func (t *Table) show(e *entry, result resolve.Result) (status.Change, bool) {
	if e.shown == result.Shown && reflect.DeepEqual(e.row, result.Session) {
		return status.Change{}, false
	}
	change := status.Change{Before: e.row, After: result.Session}
	place := func() int {
		i, _ := slices.BinarySearchFunc(t.rows, e, func(a, b *entry) int { return status.Compare(a.row, b.row) })
		return i
	}
	if e.shown {
		i := place()
		t.rows = slices.Delete(t.rows, i, i+1)
		t.counts.Add(e.row, -1)
	}
	e.row, e.shown = result.Session, result.Shown
	if e.shown {
		t.rows = slices.Insert(t.rows, place(), e)
		t.counts.Add(e.row, 1)
	}
	return change, true
}
