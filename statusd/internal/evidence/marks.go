package evidence

import (
	"maps"
	"os"
	"time"

	"agentlight/hooks"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/statefile"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

const (
	marksVersion = 1
	// The marks of a session without a record are kept this long, for a resume.
	keepSeen  = 7 * 24 * time.Hour
	keepAlias = 90 * 24 * time.Hour
)

// Marks is what the user has set: seen, dismissed, alias, snooze and mute. Hooks never write this file.
type Marks struct {
	Version    int             `json:"version"`
	MutedUntil hooks.Millis    `json:"muted_until,omitempty"`
	Sessions   map[string]Mark `json:"sessions,omitempty"`
	// ClockChanges holds, by session, each time that the clock was set while it ran.
	ClockChanges map[string][]resolve.ClockChange `json:"clock_jumps,omitempty"`
}

// Mark is what the user said about one session.
type Mark struct {
	Seen         string       `json:"seen,omitempty"` // the episode that was looked at
	LookedAt     hooks.Millis `json:"looked_at,omitempty"`
	Alias        string       `json:"alias,omitempty"`
	SnoozedUntil hooks.Millis `json:"snoozed_until,omitempty"`
	Dismissed    Dismissal    `json:"dismissed,omitzero"`
	// TypedAt is a key in the session's terminal that made its row unsure.
	TypedAt hooks.Millis `json:"typed_at,omitempty"`
	Changed hooks.Millis `json:"changed"`
	// Process hands the alias and the snooze on to its next session, as after /clear.
	// Of several marks, the one that was set last holds.
	Process   proc.ID      `json:"process,omitzero"`
	NamedAt   hooks.Millis `json:"named_at,omitempty"`
	SnoozedAt hooks.Millis `json:"snoozed_at,omitempty"`
}

// Dismissal is a row as it was when the user hid it.
type Dismissal struct {
	State   status.State `json:"state"`
	Episode string       `json:"episode,omitempty"`
	At      hooks.Millis `json:"at"`
}

// MarksPath is where the marks are kept.
func MarksPath(dirs paths.Dirs) string { return dirs.Path(paths.Marks) }

func file(dirs paths.Dirs) statefile.File[Marks] {
	return statefile.File[Marks]{Dirs: dirs, Path: MarksPath(dirs), Version: marksVersion}
}

// ReadMarks returns the marks, or none with the reason.
func ReadMarks(dirs paths.Dirs) (Marks, error) { return file(dirs).Read() }

// UpdateMarks changes the marks under their lock, and drops those of long-gone sessions.
func UpdateMarks(dirs paths.Dirs, now time.Time, change func(*Marks)) error {
	return file(dirs).Update(func(m *Marks) error {
		m.Version = marksVersion
		change(m)
		maps.DeleteFunc(m.ClockChanges, func(id string, changes []resolve.ClockChange) bool {
			_, err := os.Stat(hooks.NewStore(dirs).Path(id))
			return len(changes) == 0 || err != nil && now.Sub(time.UnixMilli(changes[len(changes)-1].At)) > keepSeen
		})
		maps.DeleteFunc(m.Sessions, func(id string, mark Mark) bool {
			age := now.Sub(mark.Changed.Time())
			if age < keepSeen || mark.Alias != "" && age < keepAlias || !resolve.QuietUntil(mark.SnoozedUntil.Time(), now).IsZero() {
				return false
			}
			_, err := os.Stat(hooks.NewStore(dirs).Path(id))
			return err != nil
		})
		return nil
	})
}

// Edit changes one session's mark.
func (m *Marks) Edit(id string, now time.Time, change func(*Mark)) {
	if m.Sessions == nil {
		m.Sessions = map[string]Mark{}
	}
	mark := m.Sessions[id]
	change(&mark)
	mark.Changed = hooks.MillisOf(now)
	m.Sessions[id] = mark
}
