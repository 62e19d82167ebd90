package alerts

import (
	"slices"
	"time"

	"agentlight/internal/status"
)

const (
	longRun = 15 // seconds

	rateWindow = 10 * time.Second
	rateLimit  = 5

	// maxQuiet is 30 days, and some slack for a clock that was corrected since.
	maxQuiet = 30*24*time.Hour + time.Hour
)

// Quiet reports whether a mute or a snooze that ends at until holds now. An end
// further off than anyone could have set is corrupt, and silences nothing.
func Quiet(until, now time.Time) bool { return until.After(now) && until.Sub(now) <= maxQuiet }

// objection returns the first reason against an alert, or "" if there is none.
func (p *Policy) objection(a *alert) string {
	t, s, settings := a.track, a.track.session, p.world.Settings
	switch {
	case p.overslept(a):
		return whySuspend
	case a.channel == PopIn && settings.Popin.On == "never":
		return whyNever
	case a.channel == PopIn && settings.Popin.On == "attention" && s.Light == status.Working:
		return whyAttention
	case a.channel == Desktop && !settings.Notify.Enabled:
		return whyOff
	case a.channel == Push && !settings.Push.Enabled():
		return whyNoPush
	case Quiet(p.world.MutedUntil, p.now.Wall):
		return whyMuted
	case Quiet(s.SnoozedUntil, p.now.Wall):
		return whySnoozed
	case s.State.Light() == status.Stopped && t.open.LookedAt(s):
		return whySeen
	case s.Light == status.Off && a.channel != Push: // push.after may outlast light.stopped_for
		return whySeen
	case a.channel == PopIn:
		return ""
	case s.State == status.Done && !settings.Notify.Done:
		return whyDoneOff
	case s.State == status.Done && s.RanSeconds < longRun:
		return whyShortRun
	}
	return p.budgets[a.channel].objection(s.ID, p.now.Up)
}

func (p *Policy) reason(a *alert) string {
	switch state := a.track.session.State; {
	case a.channel == PopIn && a.track.open == nil:
		return whyLight
	case a.channel == PopIn:
		return whyOpened
	case a.channel == Push && p.world.Settings.Push.After > 0:
		return whyWaited
	case state == status.AwaitingInput:
		return whyRequest
	case state == status.Done:
		return whyFinished
	}
	return whyStopped
}

// budget holds a channel's alerts of the last rateWindow.
type budget []spent

type spent struct {
	session string
	at      time.Duration
}

func (b *budget) objection(session string, now time.Duration) string {
	*b = slices.DeleteFunc(*b, func(s spent) bool { return now-s.at >= rateWindow })
	switch {
	case slices.ContainsFunc(*b, func(s spent) bool { return s.session == session }):
		return whyPerSession
	case len(*b) >= rateLimit:
		return whyOverall
	}
	return ""
}

func (b *budget) spend(session string, now time.Duration) { *b = append(*b, spent{session, now}) }
