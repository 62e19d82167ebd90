package statusd

import (
	"context"
	"slices"

	"agentlight/internal/status"
	"agentlight/statusd/internal/focus"
)

// learnPresence puts the user's presence into an update, and reports whether it differs from
// the last one's. A change that can raise an alert is judged by a fresh answer.
// held says that a push waits for the user to leave.
func (d *Daemon) learnPresence(u *Update, last Update, held bool) bool {
	mayAlert := slices.ContainsFunc(u.Changes, func(c status.Change) bool {
		return c.After.ID != "" && c.After.Light != status.Off && (c.After.Light != c.Before.Light || c.After.Episode != c.Before.Episode)
	})
	d.user.Need(focus.Needs{
		AwayAfter: u.Settings.Presence.AwayAfter, StoppedFor: u.Settings.Light.StoppedFor, Open: u.Counts.Waiting+u.Counts.Stopped() > 0,
		Held: held,
	}, mayAlert)
	now := d.user.Last()
	u.Away, u.DoNotDisturb, u.FullScreen, u.atDesk = now.Away, now.DoNotDisturb, now.FullScreen, now.AtDesk
	return u.Away != last.Away || u.atDesk != last.atDesk || u.DoNotDisturb != last.DoNotDisturb
}

// runFocus marks a session seen when the user looks at it, and follows their presence.
func runFocus(ctx context.Context, d *Daemon, updates <-chan Update) {
	watch := focus.NewWatch(func(sessions ...status.Session) {
		if err := markSeen(d.store.dirs, sessions...); err != nil {
			d.warn(err)
		}
	}, func() bool { return d.user.Ask().Away }, d.core.viewsOfFar)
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
