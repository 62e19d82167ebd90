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

// objection decides whether to interrupt. It returns the first reason against
// the alert, or "" if there is none.
func (p *Policy) objection(a *alert) string {
	t, s, settings := a.track, a.track.session, p.world.Settings
	onDesktop := a.channel == PopIn || a.channel == Desktop
	switch silenced := p.silenced(s); {
	case p.overslept(a):
		return whySuspend
	case a.channel == PopIn && settings.Popin.On == "never":
		return whyNever
	case a.channel == PopIn && settings.Popin.On == "attention" && s.Light == status.Working:
		return whyAttention
	case a.channel == PopIn && settings.Popin.On == "requests" && s.Light != status.Waiting:
		return whyRequests
	case a.channel == Desktop && !settings.Notify.Enabled:
		return whyOff
	case a.channel.isPush() && !p.offers(a.channel):
		return whyNoPush
	case a.channel == Command && !p.offers(Command):
		return whyNoCommand
	case Quiet(p.world.MutedUntil, p.now.Wall):
		return whyMuted
	case silenced != "":
		return silenced
	case (s.State.Light() == status.Stopped || a.cause == whyPillLeft && !p.world.Away) && t.open.LookedAt(s):
		return whySeen
	case s.Light == status.Off && !a.channel.isPush(): // push.after may outlast light.stopped_for
		return whySeen
	case onDesktop && p.world.DoNotDisturb:
		return whyDisturb
	case a.channel == PopIn && p.world.Away:
		return whyAway
	case a.channel == PopIn && p.world.FullScreen && s.Light != status.Waiting:
		return whyFullScreen
	case a.channel == PopIn && a.cause != whyReturned && p.outranked(t):
		return whyOutranked
	case a.channel == PopIn:
		return ""
	case s.State == status.Done && !settings.Notify.Done:
		return whyDoneOff
	case s.State == status.Done && s.RanSeconds < longRun && a.cause != whyStandIn:
		return whyShortRun
	case a.cause == whyReminder: // notify.remind_after alone says how soon
		return p.budgets[a.channel].objection("", p.now.Up)
	}
	return p.budgets[a.channel].objection(s.ID, p.now.Up)
}

// silenced returns why the user wants no alert about this session, or "".
func (p *Policy) silenced(s status.Session) string {
	switch {
	case Quiet(s.SnoozedUntil, p.now.Wall):
		return whySnoozed
	case p.world.Settings.Notify.QuietProjects.Match(p.world.Home, s.Cwd, s.Project):
		return whyQuiet
	}
	return ""
}

func (p *Policy) reason(a *alert) string {
	switch state := a.track.session.State; {
	case a.cause != "":
		return a.cause
	case a.channel == PopIn && a.track.open == nil:
		return whyLight
	case a.channel == PopIn:
		return whyOpened
	case a.channel.isPush() && p.world.Settings.Push.After > 0:
		return whyWaited
	case state == status.AwaitingInput:
		return whyRequest
	case state == status.Done:
		return whyFinished
	}
	return whyStopped
}

// budget holds a channel's last rateLimit alerts.
type budget []spent

type spent struct {
	session string
	at      time.Duration
}

// objection names the limit that an alert for the session would break, if any.
func (b budget) objection(session string, now time.Duration) string {
	switch {
	case b.frees(session, whyPerSession) > now:
		return whyPerSession
	case b.frees(session, whyOverall) > now:
		return whyOverall
	}
	return ""
}

// frees returns when that limit next allows an alert for the session.
func (b budget) frees(session, limit string) time.Duration {
	for i, s := range slices.Backward(b) {
		if limit == whyPerSession && s.session == session || limit == whyOverall && i == len(b)-rateLimit {
			return s.at + rateWindow
		}
	}
	return 0
}

func (b *budget) spend(session string, now time.Duration) {
	*b = append((*b)[max(len(*b)-rateLimit+1, 0):], spent{session, now})
}
