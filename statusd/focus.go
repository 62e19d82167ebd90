package statusd

import (
	"context"

	"agentlight/internal/status"
	"agentlight/statusd/internal/focus"
)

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
