package statusd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"agentlight/assets"
	"agentlight/internal/desktop"
	"agentlight/internal/i18n"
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
		var survey terminal.Survey
		from, moves := survey.Leaving(ctx, target)
		err = jumpToChat(ctx, s, &survey, target, session)
		lack, _ := errors.AsType[desktop.Lack](err)
		if lack.Minor { // the user is at the window, and has been told the rest
			_ = s.MarkSeen(session)
		}
		if moves && (err == nil || lack.Minor || len(from.Panes) > 0) {
			// A file that cannot be written costs only the way back.
			_ = jumpFile(s).Update(func(last *focus.Cursor) error { last.Version, last.From = 1, &from; return nil })
		}
	}
	if err != nil {
		return desktop.CureFirst(fmt.Errorf("cannot jump to %s: %w", session.Name, err), i18n.For(assets.Words))
	}
	return s.MarkSeen(session)
}

func jumpFile(s *Store) statefile.File[focus.Cursor] {
	return statefile.File[focus.Cursor]{Dirs: s.dirs, Path: s.dirs.Path(paths.Jump), Version: 1}
}

// JumpBack returns to the window and the pane where the last jump started.
func JumpBack(ctx context.Context, s *Store) error {
	last, err := jumpFile(s).Read()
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
func NextUnseen(s *Store) (status.Session, error) {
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

// learnPresence puts the user's presence into an update, and reports whether it differs from
// the last one's. A change that can raise an alert is judged by a fresh answer.
func (d *daemon) learnPresence(u *Update, last Update) bool {
	mayAlert := slices.ContainsFunc(u.Changes, func(c status.Change) bool {
		return c.After.ID != "" && c.After.Light != status.Off && (c.After.Light != c.Before.Light || c.After.Episode != c.Before.Episode)
	})
	d.user.Need(focus.Needs{
		AwayAfter: u.Settings.Presence.AwayAfter, StoppedFor: u.Settings.Light.StoppedFor, Open: u.Counts.Waiting+u.Counts.Stopped() > 0,
	}, mayAlert)
	now := d.user.Last()
	u.Away, u.DoNotDisturb, u.FullScreen = now.Away, now.DoNotDisturb, now.FullScreen
	return u.Away != last.Away || u.DoNotDisturb != last.DoNotDisturb
}

// runFocus marks a session seen when the user looks at it, and follows their presence.
func runFocus(ctx context.Context, d *daemon, updates <-chan Update) {
	watch := focus.NewWatch(func(sessions ...status.Session) {
		if err := d.store.MarkSeen(sessions...); err != nil {
			d.warn(err)
		}
	}, func() bool { return d.user.Ask().Away })
	defer watch.Close()
	for {
		select {
		case update, open := <-updates:
			if !open {
				return
			}
			watch.Apply(update.Changes)
		case <-d.user.Due():
			d.user.Heed()
		case <-d.user.Returned():
			watch.Resume()
		case cue := <-watch.Cues():
			watch.Heed(cue)
		case <-watch.Due():
			watch.Run(ctx)
		}
	}
}
