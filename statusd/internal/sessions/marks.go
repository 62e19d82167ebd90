package sessions

import (
	"reflect"
	"strings"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/statusd/internal/evidence"
)

func (t *Table) loadMarks() {
	marks, err := evidence.ReadMarks(t.Dirs) // damaged marks count as none
	if t.unreadable(err) {
		return
	}
	old := t.marks
	t.marks = marks
	t.marked = map[proc.ID][]string{}
	for id, mark := range t.marks.Sessions {
		if mark.Process.PID != 0 {
			t.marked[mark.Process] = append(t.marked[mark.Process], id)
		}
	}
	for id, e := range t.entries {
		if old.Sessions[id] != marks.Sessions[id] || !reflect.DeepEqual(old.ClockChanges[id], marks.ClockChanges[id]) {
			t.dirty[e] = true
		}
	}
}

// markOf returns the entry's mark, with the alias and snooze of earlier sessions
// in the same process, as before a /clear. An editor's chats inherit nothing from each other.
func (t *Table) markOf(e *entry) evidence.Mark {
	mark, r := t.marks.Sessions[e.id], e.record()
	if len(t.marked) == 0 || r != nil && (r.Reported() || r.Lapses && !t.hasTerminal(r.Process)) {
		return mark
	}
	var processes []proc.ID
	if r != nil {
		processes = append(processes, r.Process)
	}
	for _, file := range e.observed {
		processes = append(processes, file.Observation.Process)
	}
	for _, process := range processes {
		for _, id := range t.marked[process] {
			if id == e.id || agentOf(id) != agentOf(e.id) || t.entries[id].isCurrent() {
				continue
			}
			earlier := t.marks.Sessions[id]
			if earlier.NamedAt > mark.NamedAt && e.beganAfter(earlier.NamedAt) {
				mark.Alias, mark.NamedAt = earlier.Alias, earlier.NamedAt
			}
			if earlier.SnoozedAt > mark.SnoozedAt && e.beganAfter(earlier.SnoozedAt) {
				mark.SnoozedUntil, mark.SnoozedAt = earlier.SnoozedUntil, earlier.SnoozedAt
			}
		}
	}
	return mark
}

func agentOf(id string) string { return id[:max(strings.LastIndexByte(id, '-'), 0)] }

// beganAfter is true also where no hook has told when the session began.
func (e *entry) beganAfter(at hooks.Millis) bool { return e.written == nil || e.written.Started >= at }

// isCurrent reports whether the entry exists and its process has not moved on to another session.
func (e *entry) isCurrent() bool {
	switch {
	case e == nil:
		return false
	case e.record() == nil:
		return len(e.observed) > 0
	}
	return !e.record().Ended && !e.logs.Left
}

// passMarksOn resolves the other sessions of a process again, which may inherit the marks of one that has left.
func (t *Table) passMarksOn(e *entry) {
	if p := t.processes[t.marks.Sessions[e.id].Process]; p != nil {
		for user := range p.users {
			if other, ok := user.(*entry); ok && other != e {
				t.dirty[other] = true
			}
		}
	}
}
