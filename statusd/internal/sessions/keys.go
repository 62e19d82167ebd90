package sessions

import (
	"time"

	"agentlight/hooks"
	"agentlight/statusd/internal/evidence"
)

// A row whose state can end with no signal becomes unsure after a key in its terminal. Only
// such a row's terminal is watched, and only the time of a key is learnt, never the key.

// Typed takes note of a key in a terminal that Watcher.AwaitInput named.
func (t *Table) Typed(tty string, now time.Time) {
	for e := range t.byKeyboard[tty] {
		e.typed, t.dirty[e], t.unsavedKeys[e.id] = now, true, now
	}
}

// findKey asks the terminal itself for a key that the entry awaits, which needs no daemon.
// Linux notes one only every eight seconds, so this can miss a key that Typed hears of.
func (t *Table) findKey(e *entry, now time.Time) bool {
	after := e.result.AwaitsKeyAfter
	if after.IsZero() {
		return false
	}
	typed := t.Processes.LastInput(e.result.Session.PID)
	if !typed.After(after) || typed.After(now) {
		return false
	}
	e.typed = typed
	return true
}

// watchKeys has Typed called for the key that the entry awaits, and returns false if that takes a poll.
func (t *Table) watchKeys(e *entry) bool {
	t.byKeyboard.set(e.keyboard, e, false)
	e.keyboard = ""
	if e.result.AwaitsKeyAfter.IsZero() || t.Watcher == nil {
		return true
	}
	if e.keyboard = t.Watcher.AwaitInput(e.result.Session.Process); e.keyboard != "" {
		t.byKeyboard.set(e.keyboard, e, true)
	}
	return e.keyboard != ""
}

// saveKeys stores the times that Typed heard of, so that every reader doubts the same rows.
// After a failure they still hold in this process.
func (t *Table) saveKeys(now time.Time) {
	if len(t.unsavedKeys) == 0 {
		return
	}
	_ = evidence.UpdateMarks(t.Dirs, now, func(m *evidence.Marks) {
		for id, at := range t.unsavedKeys {
			m.Edit(id, now, func(mark *evidence.Mark) { mark.TypedAt = hooks.MillisOf(at) })
		}
	})
	clear(t.unsavedKeys)
}
