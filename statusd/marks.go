package statusd

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
)

const maxAlias = 40

// MarkSeen notes that the user has looked at the sessions as they are given: a
// turn that ended later is still unseen. It never settles a request.
func (s *Store) MarkSeen(sessions ...status.Session) error {
	if len(sessions) == 0 {
		return nil
	}
	now := time.Now()
	return evidence.UpdateMarks(s.dirs, now, func(m *evidence.Marks) {
		for _, session := range sessions {
			m.Edit(session.ID, now, func(mark *evidence.Mark) {
				mark.LookedAt = hooks.MillisOf(now)
				if session.State.Light() == status.Stopped {
					mark.Seen = session.Episode
				}
			})
		}
	})
}

// MarkAllSeen marks every session that has stopped or waits.
func (s *Store) MarkAllSeen() error {
	snapshot, err := s.Snapshot()
	if err != nil {
		return err
	}
	return s.MarkSeen(slices.DeleteFunc(snapshot.Sessions, func(s status.Session) bool { return s.Episode == "" })...)
}

// Rename gives a session an alias. An empty one restores its project's name.
func (s *Store) Rename(session status.Session, alias string) error {
	if utf8.RuneCountInString(alias) > maxAlias {
		return fmt.Errorf("an alias has at most %d characters", maxAlias)
	}
	now := time.Now()
	return evidence.UpdateMarks(s.dirs, now, func(m *evidence.Marks) {
		m.Edit(session.ID, now, func(mark *evidence.Mark) {
			mark.Alias, mark.NamedAt, mark.Process = text.Clean(alias, maxAlias), hooks.MillisOf(now), session.Process
		})
	})
}

var errTooLong = errors.New("a mute or a snooze lasts at most 30 days")

// Snooze quiets one session's alerts until the given time. The zero time ends that.
func (s *Store) Snooze(session status.Session, until time.Time) error {
	return s.quiet(until, func(m *evidence.Marks, now time.Time) {
		m.Edit(session.ID, now, func(mark *evidence.Mark) {
			mark.SnoozedUntil, mark.SnoozedAt, mark.Process = hooks.MillisOf(until), hooks.MillisOf(now), session.Process
		})
	})
}

// Mute quiets all alerts until the given time. The zero time ends that.
func (s *Store) Mute(until time.Time) error {
	return s.quiet(until, func(m *evidence.Marks, _ time.Time) { m.MutedUntil = hooks.MillisOf(until) })
}

func (s *Store) quiet(until time.Time, change func(*evidence.Marks, time.Time)) error {
	now := time.Now()
	if until.Sub(now) > resolve.MaxQuiet {
		return errTooLong
	}
	return evidence.UpdateMarks(s.dirs, now, func(m *evidence.Marks) { change(m, now) })
}
