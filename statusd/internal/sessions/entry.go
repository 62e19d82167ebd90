package sessions

import (
	"cmp"
	"errors"
	"io/fs"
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

const (
	// gapPoll is how often a session is read while it waits for a signal that has no event.
	gapPoll = 200 * time.Millisecond
	// maxEnded is how many ended sessions may wait for their late events.
	maxEnded = 256
)

// entry is one row with all that it is made from.
type entry struct {
	id      string
	written *hooks.Record   // by the hooks
	found   *hooks.Record   // by a side signal
	remote  *status.Session // by another machine
	seen    []*evidenceFile
	damaged time.Time // when its file, which is no record, was written

	reader  agentlogs.Reader
	problem error
	answers map[string]agentlogs.Answer

	// What it is filed under.
	paths     []string
	processes []proc.ID
	anchors   []anchor
	feed      Feed

	row   status.Session
	shown bool
	over  bool
	due   time.Time
	slot  int // in the schedule, counted from 1
}

func (e *entry) record() *hooks.Record { return cmp.Or(e.written, e.found) }

// touch returns the entry with this id, and marks it for resolving.
func (b *Board) touch(id string) *entry {
	e := b.entries[id]
	if e == nil {
		e = &entry{id: id}
		b.entries[id] = e
	}
	b.dirty[e] = true
	return e
}

// gone reports whether none of the record's possible processes still runs.
func (b *Board) gone(r *hooks.Record) bool {
	if r.Process.PID != 0 {
		return !b.alive(r.Process)
	}
	return len(r.Candidates) > 0 && !slices.ContainsFunc(r.Candidates, b.alive)
}

// resolve brings one row up to date.
func (b *Board) resolve(e *entry, now time.Time) (status.Change, bool) {
	in := resolve.Evidence{ID: e.id, Record: e.record(), Remote: e.remote, Mark: b.marks.Sessions[e.id], Answers: e.answers}
	for _, file := range e.seen {
		in.Sightings = append(in.Sightings, *file.Sighting)
	}
	if r := in.Record; r != nil {
		in.Gone, in.RunnerGone = b.gone(r), r.Runner.PID != 0 && !b.alive(r.Runner)
		if e.reader != nil {
			in.Side = e.reader.Read(*r, now)
		}
	}
	e.problem = in.Side.Problem
	result := resolve.Resolve(in, resolve.Options{StoppedFor: b.settings.Light.StoppedFor, HideHeadless: b.settings.HideHeadless}, now)

	next := result.Next
	e.answers = result.Answers
	fed := slices.ContainsFunc(in.Sightings, func(s evidence.Observation) bool { return s.Source == status.FromSocket })
	if poll := now.Add(gapPoll); in.Side.Poll && !fed && result.Session.State == status.AwaitingInput &&
		(next.IsZero() || poll.Before(next)) {
		next = poll
	}
	if over := result.Over && e.written != nil; over != e.over {
		if e.over = over; over {
			b.ended++
		} else {
			b.ended--
		}
	}
	if e.over || !e.damaged.IsZero() {
		next = cmp.Or(next, b.retire(e, now))
	}
	b.due.set(e, next)
	change, changed := b.show(e, result)
	if e.record() == nil && e.remote == nil && len(e.seen) == 0 && next.IsZero() && !b.dirty[e] {
		delete(b.entries, e.id)
	}
	return change, changed
}

// retire deletes the file of an ended session, or returns when it will.
func (b *Board) retire(e *entry, now time.Time) time.Time {
	written, updated := e.damaged, hooks.Millis(0)
	if e.written != nil {
		written, updated = e.written.Updated.Time(), e.written.Updated
	}
	if due := written.Add(b.KeepEnded); now.Before(due) && (b.ended <= maxEnded || !e.over) {
		return due
	}
	if err := b.records.Retire(e.id, updated); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return now.Add(b.KeepEnded)
	}
	if e.over { // so that the others of this batch are not counted as too many
		e.over = false
		b.ended--
	}
	b.loadRecord(e.id)
	return time.Time{}
}

// show puts the result in the ordered list.
func (b *Board) show(e *entry, result resolve.Result) (status.Change, bool) {
	if e.shown == result.Shown && reflect.DeepEqual(e.row, result.Session) {
		return status.Change{}, false
	}
	change := status.Change{Before: e.row, After: result.Session}
	place := func() int {
		i, _ := slices.BinarySearchFunc(b.rows, e, func(a, b *entry) int { return status.Compare(a.row, b.row) })
		return i
	}
	if e.shown {
		i := place()
		b.rows = slices.Delete(b.rows, i, i+1)
		b.counts.Add(e.row, -1)
	}
	if e.row, e.shown = result.Session, result.Shown; e.shown {
		b.rows = slices.Insert(b.rows, place(), e)
		b.counts.Add(e.row, 1)
	}
	return change, true
}
