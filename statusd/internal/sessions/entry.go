package sessions

import (
	"cmp"
	"reflect"
	"runtime"
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/resolve"
)

// The polls, for changes that send no event.
const (
	approvalPoll = 200 * time.Millisecond // an approved command's process, while its request is open
	logPoll      = time.Second            // an agent's log during a turn, where pollsLogs is set
	suspendPoll  = 4 * time.Second        // Ctrl-Z and fg, during a turn in a terminal that is not read
	keyPoll      = 4 * time.Second        // a key that would make the row unsure, where the system reports none
)

// entry is one row with all that it is made from.
type entry struct {
	id       string
	written  *hooks.Record   // by the hooks
	found    *hooks.Record   // in the agent's own files
	remote   *status.Session // by another machine
	observed []*evidenceFile // the files whose observations are about it
	// damagedAt is when its file was written, if that cannot be read as a record.
	damagedAt time.Time

	reader   agentlogs.Reader
	logs     agentlogs.Summary
	logsRead slowRead[logsResult]
	// repository is that of folder, as last read.
	folder          string
	repository      repository
	repositoryKnown bool
	repositoryRead  slowRead[repository]
	awaitingSince   time.Time // see awaitsReads

	stopHook resolve.StopHook
	// parent started this run as its tool, and has it among its children while it is in a turn.
	parent       *entry
	children     map[*entry]bool
	childStarted time.Time // see resolve.Evidence
	typed        time.Time // see resolve.Evidence
	// See resolve.Evidence for these two.
	announcedUntil, heldUntil time.Time
	// sandboxed holds our ids for a process in another pid namespace, whose id there is sandboxedAs.
	sandboxed   []proc.ID
	sandboxedAs proc.ID

	// The keys under which the table indexes it.
	paths, head   []string  // the agent's own files; git's HEAD
	processes     []proc.ID // its own
	sideProcesses []proc.ID // its clients, the user's stop hooks, and runs that are starting
	anchors       []anchor
	feed          Feed
	tty, keyboard string // its terminal, while output or a key there is awaited
	label         label

	result resolve.Result
	name   string         // made unique
	row    status.Session // as last shown
	shown  bool
	due    time.Time

	clockSet time.Duration // how far the clock was set forward since it was last resolved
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

// pollsLogs is set on Windows, which reports no write to a file that its writer keeps open.
var pollsLogs = runtime.GOOS == "windows"

// resolve brings an entry's result up to date, and plans the next look at it.
func (t *Table) resolve(e *entry, now time.Time) {
	in, before := t.evidenceOf(e, now), e.result
	if e.awaitsReads(now) {
		return
	}
	t.findTerminal(e)
	options := resolve.Options{StoppedFor: t.settings.Light.StoppedFor, HideHeadless: t.settings.HideHeadless, Presence: t.conditions.Presence}
	e.result = resolve.Resolve(in, options, now)
	if e.result.NeedsOrigin {
		in.Origin = t.originOf(e)
		e.result = resolve.Resolve(in, options, now)
	}
	if t.findKey(e, now) {
		in.Typed = e.typed
		e.result = resolve.Resolve(in, options, now)
	}
	t.tellParent(e)
	if before.Shown && !e.result.Shown {
		t.passMarksOn(e)
	}
	t.schedule(e, cmp.Or(t.nextLook(e, now), t.noteEnd(e, now)))
}

// nextLook is when the entry must be resolved again though no event has come, or zero for never.
func (t *Table) nextLook(e *entry, now time.Time) time.Time {
	next := e.result.Next
	if !t.watchSuspension(e) {
		next = sooner(next, now.Add(suspendPoll))
	}
	if !t.watchKeys(e) {
		next = sooner(next, now.Add(keyPoll))
	}
	if e.logs.Poll && !e.hasSource(status.FromSocket) && e.result.Session.State == status.AwaitingInput {
		next = sooner(next, now.Add(approvalPoll))
	}
	if r := e.record(); pollsLogs && r != nil && r.Log != "" && e.result.Active {
		next = sooner(next, now.Add(logPoll))
	}
	if again := e.logs.Again; again.After(now) {
		next = sooner(next, again)
	}
	return next
}

// watchSuspension has a working session resolved again after Ctrl-Z or fg, and returns false if that
// takes a poll. Only a process's parent is told of those, but both make the shell print.
func (t *Table) watchSuspension(e *entry) bool {
	t.byPath.set(e.tty, e, false)
	e.tty = ""
	process := e.result.Session.Process
	if process.PID == 0 || e.result.Session.Light != status.Working && !e.result.Suspended {
		return true
	}
	// A screen that is read loses the agent at Ctrl-Z, which is an event of its own.
	if info, _ := t.stats.Stat(process.PID); !info.Stopped && (info.Foreground == 0 || e.hasSource(status.FromScreen)) {
		return true
	}
	if t.Watcher != nil {
		e.tty = t.Watcher.AwaitOutput(process, suspendPoll)
	}
	if e.tty != "" {
		t.byPath.set(e.tty, e, true)
	}
	return e.tty != ""
}

func (e *entry) hasSource(source status.Source) bool {
	return slices.ContainsFunc(e.observed, func(f *evidenceFile) bool { return f.Observation.Source == source })
}

// sooner returns the earlier time. a may be zero for never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || b.Before(a) {
		return b
	}
	return a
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
func (t *Table) show(e *entry) (status.Change, bool) {
	result := e.result
	if result.Shown {
		result.Session.Name = e.name
	} else {
		result.Session = status.Session{}
	}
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
