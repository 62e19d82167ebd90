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

// jumps returns the clock's jumps in a session's life, with any that shows only now.
func (t *Table) jumps(e *entry, in resolve.Evidence, now time.Time) []evidence.Jump {
	in.Jumps = t.marks.Jumps[e.id]
	if own := t.newJumps[e.id]; own != nil {
		in.Jumps = own
	}
	jumps, more := resolve.Jumped(in, e.clockSet, now)
	if more {
		t.newJumps[e.id], t.jumpsUnsaved = jumps, true
	}
	e.clockSet = 0
	return jumps
}

// saveJumps stores new jumps, so that every reader comes to the same verdicts.
// After a failure they still hold in this process.
func (t *Table) saveJumps(now time.Time) {
	if !t.jumpsUnsaved {
		return
	}
	t.jumpsUnsaved = false
	err := evidence.UpdateMarks(t.Dirs, now, func(m *evidence.Marks) {
		if m.Jumps == nil {
			m.Jumps = map[string][]evidence.Jump{}
		}
		maps.Copy(m.Jumps, t.newJumps)
	})
	if err == nil {
		clear(t.newJumps)
		t.loadMarks()
	}
}
