package sessions

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"agentlight/hooks"
)

// maxEnded is how many ended sessions may wait for their late events.
const maxEnded = 256

// Sweep deletes the files that Settle found to be of no more use: those of
// sessions that ended long ago, and evidence whose writer has ended. It also
// stores the changes of the clock, the times of keys and the terminals that were found.
func (t *Table) Sweep(now time.Time) {
	t.saveClockChanges(now)
	t.saveKeys(now)
	for e, program := range t.bindings {
		if e.written != nil {
			_ = t.records.Bind(*e.written, program, t.Processes) // a hook that holds the lock has the entry resolved again
		}
	}
	clear(t.bindings)
	for _, e := range t.expired {
		t.retire(e, now)
	}
	for e := range t.ended {
		if len(t.ended) <= maxEnded {
			break
		}
		t.retire(e, now)
	}
	for _, path := range t.orphans {
		_ = os.Remove(path)
	}
	t.expired, t.orphans = nil, nil
}

// noteEnd lists the entry for Sweep if its session is over, and returns when its file may go.
func (t *Table) noteEnd(e *entry, now time.Time) time.Time {
	delete(t.ended, e)
	r := e.written
	// A command in a sandbox cannot tell a quiet session from one that has gone.
	if over := r != nil && e.result.Over && (r.Ended || r.In(t.Namespace) || t.Daemon); !over && e.damagedAt.IsZero() {
		return time.Time{}
	}
	t.ended[e] = true
	if expiry := t.expiry(e); expiry.After(now) {
		return expiry
	}
	t.expired = append(t.expired, e)
	return time.Time{}
}

// expiry is when the file of an ended session may go.
func (t *Table) expiry(e *entry) time.Time {
	if t.sandboxEnded(e) {
		return time.Time{} // no other reader can tell, and no late event can come
	}
	if e.written != nil {
		return e.written.Updated.Time().Add(t.KeepEnded)
	}
	return e.damagedAt.Add(t.KeepEnded)
}

func (t *Table) retire(e *entry, now time.Time) {
	if !t.ended[e] {
		return
	}
	var updated hooks.Millis
	if e.written != nil {
		updated = e.written.Updated
	}
	delete(t.ended, e)
	var retry time.Time
	if err := t.records.Retire(e.id, updated); err != nil && !errors.Is(err, fs.ErrNotExist) {
		retry = now.Add(t.KeepEnded)
	}
	t.schedule(e, retry)
}
