package statusd

import (
	"context"
	"errors"
	"fmt"

	"agentlight/internal/paths"
	"agentlight/internal/statefile"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/focus"
)

// ErrNoneWaiting is NextWaiting's answer when no session waits.
var ErrNoneWaiting = errors.New("no agent is waiting")

// Jump focuses the session's pane, raises its window and marks the session
// seen. If it cannot land, the error says why.
func (s *Store) Jump(ctx context.Context, session status.Session) error {
	target, err := focus.Target(session)
	if err == nil {
		err = new(terminal.Survey).Jump(ctx, target)
	}
	if err != nil {
		return fmt.Errorf("cannot jump to %s: %w", session.Name, err)
	}
	return s.MarkSeen(session)
}

// NextWaiting returns the session that has waited longest, and on each later
// call, from any process, the next one, wrapping round.
func (s *Store) NextWaiting() (next status.Session, err error) {
	snapshot, err := s.Snapshot()
	if err != nil {
		return next, err
	}
	found := false
	cursor := statefile.File[focus.Cursor]{Dirs: s.dirs, Path: s.dirs.Path(paths.Jump), Version: 1}
	err = cursor.Update(func(last *focus.Cursor) error {
		next, found = focus.Next(snapshot.Sessions, *last)
		if !found {
			return ErrNoneWaiting
		}
		*last = focus.Cursor{Version: 1, Session: next.ID, Episode: next.Episode}
		return nil
	})
	if err != nil && !found { // a file that cannot be used costs only the place in the round
		next, found = focus.Next(snapshot.Sessions, focus.Cursor{})
	}
	if !found {
		return next, ErrNoneWaiting
	}
	return next, nil
}

var locations focus.Labels

// Location says in a few words where the session runs, such as "tmux work:2.1".
// It is empty if that is not known, and may be a few seconds old.
func (s *Store) Location(session status.Session) string {
	target, err := focus.Target(session)
	if err != nil {
		return session.Host
	}
	return locations.Of(target)
}

// Looking reports whether the session's pane is in view and its window active.
// Unknown is false.
func (s *Store) Looking(ctx context.Context, session status.Session) bool {
	return len(focus.Check(ctx, session).Looked) > 0
}

// runFocus marks a session seen when the user looks at it.
func runFocus(ctx context.Context, d *daemon, updates <-chan Update) {
	watch := focus.NewWatch(func(sessions ...status.Session) {
		if err := d.store.MarkSeen(sessions...); err != nil {
			d.warn(err)
		}
	})
	defer watch.Close()
	for {
		select {
		case update, open := <-updates:
			if !open {
				return
			}
			watch.Apply(update.Changes)
		case cue := <-watch.Cues():
			watch.Heed(cue)
		case <-watch.Due():
			watch.Run(ctx)
		}
	}
}
