package statusd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"agentlight/hooks"
	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd/internal/callers"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
)

const maxAlias = 40

// markSeen notes that the user has looked at the sessions as they are given: a
// turn that ended later is still unseen. It never settles a request.
func markSeen(dirs paths.Dirs, sessions ...status.Session) error {
	if len(sessions) == 0 {
		return nil
	}
	now := time.Now()
	return evidence.UpdateMarks(dirs, now, func(m *evidence.Marks) {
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

func (c *core) mark(_ context.Context, _ callers.Identity, a status.Action) error {
	if a.Session != "" {
		return markSeen(c.store.dirs, status.Session{ID: a.Session, State: a.State, Episode: a.Episode})
	}
	snapshot, err := c.store.Snapshot()
	if err != nil {
		return err
	}
	return markSeen(c.store.dirs, slices.DeleteFunc(snapshot.Sessions, func(s status.Session) bool { return s.Episode == "" })...)
}

// dismiss hides a row as the caller saw it. One that has changed since is news, and stays.
func (c *core) dismiss(_ context.Context, _ callers.Identity, a status.Action) error {
	row, err := c.store.row(a.Session)
	if err != nil {
		return err
	}
	if a.State != "" && (row.Episode != a.Episode || row.State.Light() != a.State.Light()) {
		return errors.New("the session has changed since it was shown, so it was not dismissed")
	}
	now := time.Now()
	return evidence.UpdateMarks(c.store.dirs, now, func(m *evidence.Marks) {
		m.Edit(row.ID, now, func(mark *evidence.Mark) {
			mark.Dismissed = evidence.Dismissal{State: row.State, Episode: row.Episode, At: hooks.MillisOf(now)}
		})
	})
}

// rename gives a session an alias. An empty one restores its project's name.
func (c *core) rename(_ context.Context, _ callers.Identity, a status.Action) error {
	if utf8.RuneCountInString(a.Text) > maxAlias {
		return fmt.Errorf("an alias has at most %d characters", maxAlias)
	}
	return c.editMark(a.Session, func(mark *evidence.Mark, now hooks.Millis) {
		mark.Alias, mark.NamedAt = text.Clean(a.Text, maxAlias), now
	})
}

var errTooLong = errors.New("a mute or a snooze lasts at most 30 days")

// snooze quiets one session's alerts.
func (c *core) snooze(_ context.Context, _ callers.Identity, a status.Action) error {
	if time.Until(a.Until) > resolve.MaxQuiet {
		return errTooLong
	}
	return c.editMark(a.Session, func(mark *evidence.Mark, now hooks.Millis) {
		mark.SnoozedUntil, mark.SnoozedAt = hooks.MillisOf(a.Until), now
	})
}

// mute quiets all alerts.
func (c *core) mute(_ context.Context, _ callers.Identity, a status.Action) error {
	if time.Until(a.Until) > resolve.MaxQuiet {
		return errTooLong
	}
	return evidence.UpdateMarks(c.store.dirs, time.Now(), func(m *evidence.Marks) { m.MutedUntil = hooks.MillisOf(a.Until) })
}

// editMark also notes the session's process, so that the mark passes to the next session there.
func (c *core) editMark(id string, edit func(mark *evidence.Mark, now hooks.Millis)) error {
	row, err := c.store.row(id)
	if err != nil {
		return err
	}
	now := time.Now()
	return evidence.UpdateMarks(c.store.dirs, now, func(m *evidence.Marks) {
		m.Edit(id, now, func(mark *evidence.Mark) {
			mark.Process = row.Process
			edit(mark, hooks.MillisOf(now))
		})
	})
}
