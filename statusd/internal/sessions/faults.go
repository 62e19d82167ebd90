package sessions

import (
	"errors"
	"io/fs"
	"maps"
	"syscall"
	"time"

	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
)

// unreadable notes a file that is there and could not be read, and reports
// whether err is of that kind. What the file last said then stands.
func (t *Table) unreadable(err error) bool {
	if _, system := errors.AsType[syscall.Errno](err); !system || errors.Is(err, fs.ErrNotExist) {
		return false
	}
	t.unread = err
	return true
}

// Unread returns why some file could not be read since the last Reload, or nil.
func (t *Table) Unread() error { return t.unread }

// Reload reads everything again.
func (t *Table) Reload() {
	t.unread = nil
	t.loadRecords()
	t.loadAllEvidence()
	t.loadMarks()
	t.Configure(t.settings)
}

// setConditions takes what the daemon has written. Its presence decides when stops fade.
func (t *Table) setConditions(c evidence.Conditions) {
	if c.Presence != t.conditions.Presence {
		for _, e := range t.rows {
			if e.row.Episode != "" {
				t.dirty[e] = true
			}
		}
	}
	t.conditions = c
}

// ClockSet takes note that the clock was just set forward, or back.
func (t *Table) ClockSet(forward time.Duration) {
	for _, e := range t.rows {
		e.clockSet, t.dirty[e] = forward, true
	}
}

// clockChanges lists each time that the clock was set while a session ran, with any that shows only now.
func (t *Table) clockChanges(e *entry, in resolve.Evidence, now time.Time) []resolve.ClockChange {
	in.ClockChanges = t.marks.ClockChanges[e.id]
	if own := t.newClockChanges[e.id]; own != nil {
		in.ClockChanges = own
	}
	changes, more := resolve.NoteClockChange(in, e.clockSet, now)
	if more {
		t.newClockChanges[e.id], t.clockChangesUnsaved = changes, true
	}
	e.clockSet = 0
	return changes
}

// saveClockChanges stores the new ones, so that every reader comes to the same verdicts.
// After a failure they still hold in this process.
func (t *Table) saveClockChanges(now time.Time) {
	if !t.clockChangesUnsaved {
		return
	}
	t.clockChangesUnsaved = false
	err := evidence.UpdateMarks(t.Dirs, now, func(m *evidence.Marks) {
		if m.ClockChanges == nil {
			m.ClockChanges = map[string][]resolve.ClockChange{}
		}
		maps.Copy(m.ClockChanges, t.newClockChanges)
	})
	if err == nil {
		clear(t.newClockChanges)
		t.loadMarks()
	}
}
