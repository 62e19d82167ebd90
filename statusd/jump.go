package statusd

import (
	"context"
	"errors"
	"fmt"

	"agentlight/assets"
	"agentlight/internal/desktop"
	"agentlight/internal/i18n"
	"agentlight/internal/paths"
	"agentlight/internal/statefile"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/callers"
	"agentlight/statusd/internal/focus"
)

// ErrNoneWaiting is NextWaiting's answer when no session waits.
var ErrNoneWaiting = errors.New("no agent is waiting")

// jump goes to the session. What it marks as seen is the stop that the caller saw, if the action names one.
func (c *core) jump(ctx context.Context, _ callers.Identity, a status.Action) error {
	row, err := c.store.row(a.Session)
	if err != nil {
		return err
	}
	if a.State != "" {
		row.State, row.Episode = a.State, a.Episode
	}
	return c.jumpTo(ctx, row)
}

// jumpTo focuses the session's pane, raises its window and marks the session
// seen. If it cannot land, the error says why.
func (c *core) jumpTo(ctx context.Context, session status.Session) error {
	s := c.store
	target, err := focus.Target(session)
	if session.Host != "" {
		target, err = c.openFar(ctx, session)
	}
	if err == nil {
		var survey terminal.Survey
		from, moves := survey.Leaving(ctx, target)
		err = jumpToChat(ctx, s, &survey, target, session)
		lack, _ := errors.AsType[desktop.Lack](err)
		if lack.Minor { // the user is at the window, and has been told the rest
			_ = markSeen(s.dirs, session)
		}
		if moves && (err == nil || lack.Minor || len(from.Panes) > 0) {
			// A file that cannot be written costs only the way back.
			_ = jumpFile(s).Update(func(last *focus.Cursor) error { last.Version, last.From = 1, &from; return nil })
		}
	}
	if err != nil {
		return desktop.CureFirst(fmt.Errorf("cannot jump to %s: %w", session.Name, err), i18n.For(assets.Words))
	}
	return markSeen(s.dirs, session)
}

func jumpFile(s *Store) statefile.File[focus.Cursor] {
	return statefile.File[focus.Cursor]{Dirs: s.dirs, Path: s.dirs.Path(paths.Jump), Version: 1}
}

// jumpBack returns to the window and the pane where the last jump started.
func (c *core) jumpBack(ctx context.Context, _ callers.Identity, _ status.Action) error {
	last, err := jumpFile(c.store).Read()
	if err == nil && last.From == nil {
		err = errors.New("no jump has left a place to return to")
	}
	if err == nil {
		err = new(terminal.Survey).Return(ctx, *last.From)
	}
	if err != nil {
		return fmt.Errorf("cannot jump back: %w", err)
	}
	return nil
}

// NextWaiting returns the session that has waited longest, and on each later
// call, from any process, the next one, wrapping round.
func (s *Store) NextWaiting() (status.Session, error) {
	return nextInRound(s, ErrNoneWaiting, status.Waiting)
}

// NextUnseen is NextWaiting, but goes round the unseen stops while no request is open.
func (s *Store) NextUnseen() (status.Session, error) {
	return nextInRound(s, fmt.Errorf("%w, and every stop has been seen", ErrNoneWaiting), status.Waiting, status.Stopped)
}

func nextInRound(s *Store, none error, lights ...status.Light) (next status.Session, err error) {
	snapshot, err := s.Snapshot()
	if err != nil {
		return next, err
	}
	found := false
	err = jumpFile(s).Update(func(last *focus.Cursor) error {
		next, found = focus.Next(snapshot.Sessions, *last, lights...)
		if !found {
			return none
		}
		last.Version, last.Session, last.Episode = 1, next.ID, next.Episode
		return nil
	})
	if err != nil && !found { // a file that cannot be used costs only the place in the round
		next, found = focus.Next(snapshot.Sessions, focus.Cursor{}, lights...)
	}
	if !found {
		return next, none
	}
	return next, nil
}

var locations focus.Labels

// Location says in a few words where the session runs, such as "tmux work:2.1".
// It is empty if that is not known, and may be a few seconds old.
func Location(session status.Session) string {
	target, err := focus.Target(session)
	if err != nil {
		return session.Host
	}
	return locations.Of(target)
}
