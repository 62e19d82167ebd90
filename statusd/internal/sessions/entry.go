package sessions

import (
	"cmp"
	"reflect"
	"runtime"
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/resolve"
)

// The polls, for what has no event.
const (
	gapPoll     = 200 * time.Millisecond // an approved command's process, while its request is open
	logPoll     = time.Second            // an agent's log during a turn, where pollsLogs is set
	suspendPoll = 4 * time.Second        // Ctrl-Z and fg, during a turn in a terminal that is not read
)

// entry is one row with all that it is made from.
type entry struct {
	id      string
	written *hooks.Record   // by the hooks
	found   *hooks.Record   // in the agent's own files
	remote  *status.Session // by another machine
	seen    []*evidenceFile
	damaged time.Time // when its file, which is no record, was written

	reader   agentlogs.Reader
	logs     agentlogs.Observations
	stopHook resolve.StopHook
	// See resolve.Evidence for these two.
	told, heldUntil time.Time
	// outside is how the sandboxed process outsideOf appears in this pid namespace.
	outside   []proc.ID
	outsideOf proc.ID

	// The keys under which the table indexes it.
	paths, head        []string
	processes, helpers []proc.ID
	anchors            []anchor
	feed               Feed
	tty                string
	label              label

	result resolve.Result
	name   string
	row    status.Session // as last shown
	shown  bool
	due    time.Time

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

// pollsLogs is set on Windows, which reports no write to a file that its writer keeps open.
var pollsLogs = runtime.GOOS == "windows"

// resolve brings an entry's result up to date.
func (t *Table) resolve(e *entry, now time.Time) {
	in, before := t.evidenceOf(e, now), e.result
	options := resolve.Options{StoppedFor: t.settings.Light.StoppedFor, HideHeadless: t.settings.HideHeadless, Presence: t.conditions.Presence}
	result := resolve.Resolve(in, options, now)
	if e.logs.Steered && len(e.logs.Clients) > 0 && result.Shown {
		client, row := e.logs.Clients[0], &result.Session
		row.Process, row.PID, row.Pane = client, client.PID, pane.FromEnv(t.Processes.Getenv(client.PID))
	}
	var tty string
	if process := result.Session.Process; result.Session.Light == status.Working && process.PID != 0 {
		// Only a process's parent hears of a suspension, and a screen that loses the agent.
		info, _ := t.stats.Stat(process.PID)
		if info.Stopped && !e.logs.Steered {
			in.Suspended = true
			result = resolve.Resolve(in, options, now)
		}
		if info.Stopped || info.Foreground != 0 && !e.hasSource(status.FromScreen) {
			// Ctrl-Z and fg both make the shell print.
			if t.Watcher != nil {
				tty = t.Watcher.AwaitOutput(process, suspendPoll)
			}
			if tty == "" {
				result.Next = sooner(result.Next, now.Add(suspendPoll))
			}
		}
	}
	t.byPath.set(e.tty, e, false)
	if tty != "" {
		t.byPath.set(tty, e, true)
	}
	e.tty = tty
	if e.logs.Poll && !e.hasSource(status.FromSocket) && result.Session.State == status.AwaitingInput {
		result.Next = sooner(result.Next, now.Add(gapPoll))
	}
	if r, light := e.record(), result.Session.Light; pollsLogs && r != nil && r.Log != "" && (light == status.Working || light == status.Waiting) {
		result.Next = sooner(result.Next, now.Add(logPoll))
	}
	if again := e.logs.Again; again.After(now) {
		result.Next = sooner(result.Next, again)
	}
	if result.Shown && t.startedByAgent(e, result.Session) {
		result.Shown, result.Session = false, status.Session{}
	}
	t.describePlace(e, &result.Session)
	if before.Shown && !result.Shown {
		t.passMarksOn(e)
	}
	e.result = result
	t.schedule(e, cmp.Or(result.Next, t.noteEnd(e, now)))
}

func (t *Table) evidenceOf(e *entry, now time.Time) resolve.Evidence {
	if e.result.Held {
		e.heldUntil = now
	}
	in := resolve.Evidence{
		ID: e.id, Record: e.record(), Remote: e.remote, Logs: e.logs, Mark: t.markOf(e),
		Answers: e.result.Answers, StopHook: e.stopHook, Told: e.told, HeldUntil: e.heldUntil,
	}
	for _, file := range e.seen {
		seen := *file.Observation
		if file.foreign {
			seen.Process = proc.ID{}
		}
		in.Observations = append(in.Observations, seen)
	}
	if r := in.Record; r != nil {
		in.Gone, in.RunnerGone = t.gone(r), r.Runner.PID != 0 && !t.alive(r.Runner)
	}
	in.Jumps = t.jumps(e, in, now)
	return in
}

func (e *entry) hasSource(source status.Source) bool {
	return slices.ContainsFunc(e.seen, func(f *evidenceFile) bool { return f.Observation.Source == source })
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
