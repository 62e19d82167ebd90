package alerts

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/retry"
	"agentlight/internal/status"
)

// undelivered holds the notifications that the desktop has not taken yet. A request's
// is tried until it is withdrawn, any other for maxAge. Only the worker for
// notifications uses it.
type undelivered struct {
	pending []pendingNotification // oldest first, and one for a session at most
	// standing holds, by session, the requests that the desktop has taken, in case its service ends.
	standing map[string]*pendingNotification
	backoff  retry.Backoff
	timer    *time.Timer
	warned   bool // that none will be shown
}

type pendingNotification struct {
	Ruling
	since  time.Time
	logged bool // its first failure
	losses int  // how often its service has ended under it
}

// lossPause lets a restarted service, or another in its place, come up. It doubles
// at each loss, up to a minute, in case the notification is what crashes the service.
const lossPause = time.Second

// showOrRetryLater shows a notification, now or once the service answers.
func (a *Alerter) showOrRetryLater(v Ruling, settings config.Settings) {
	delete(a.undelivered.standing, v.Session.ID)
	a.undelivered.pending = append(a.without(v.Session.ID), pendingNotification{Ruling: v, since: time.Now()})
	a.retry(settings)
}

// cancelRetry calls off a session's notification, and reports whether one was pending.
func (a *Alerter) cancelRetry(session string) bool {
	delete(a.undelivered.standing, session)
	before := len(a.undelivered.pending)
	a.undelivered.pending = a.without(session)
	if len(a.undelivered.pending) == 0 {
		a.undelivered.backoff.Reset()
	}
	return len(a.undelivered.pending) < before
}

func (a *Alerter) without(session string) []pendingNotification {
	return slices.DeleteFunc(a.undelivered.pending, func(d pendingNotification) bool { return d.Session.ID == session })
}

func (a *Alerter) retry(settings config.Settings) {
	o := &a.undelivered
	pause := o.backoff.Try(func() error {
		for ; len(o.pending) > 0; o.pending = o.pending[1:] {
			d := &o.pending[0]
			if d.Session.Light != status.Waiting && time.Since(d.since) > maxAge {
				continue
			}
			sent := new(*d)
			err := a.show(d.Ruling, settings, func() { a.showAgainSoon(sent) })
			if err == nil {
				if d.Session.Light == status.Waiting {
					o.standing[d.Session.ID] = sent
				}
				a.log(d.Ruling, "shown", d.Why)
				continue
			}
			if !d.logged {
				d.logged = true
				a.log(d.Ruling, "failed", err.Error())
			}
			// Where there is no desktop, or the user has refused, nobody expects a notification, and one warning is enough.
			absent := errors.Is(err, desktop.ErrNoBus) || errors.Is(err, desktop.ErrNoNotifications)
			noDesktop := absent && (!desktop.HasDisplay() || desktop.BusAddress() == "")
			if !noDesktop && !errors.Is(err, notify.ErrRefused) {
				return fmt.Errorf("notifications are held back: %w", err)
			}
			if !o.warned {
				o.warned = true
				a.daemon.Warn(err)
			}
		}
		return nil
	})
	if o.timer != nil {
		o.timer.Stop()
	}
	if pause > 0 {
		o.timer = time.AfterFunc(pause, func() { a.post(a.retryAfter(func(*undelivered) {})) })
	}
}

// showAgainSoon brings back a notification that has gone with its service, if its request is still open by then.
func (a *Alerter) showAgainSoon(lost *pendingNotification) {
	if !retry.Sleep(a.ctx, min(lossPause<<min(lost.losses, 6), time.Minute)) {
		return
	}
	a.post(a.retryAfter(func(o *undelivered) {
		if o.standing[lost.Session.ID] == lost {
			delete(o.standing, lost.Session.ID)
			again := pendingNotification{Ruling: lost.Ruling, since: time.Now(), losses: lost.losses + 1}
			again.Why = whyLost
			o.pending = append(o.pending, again)
		}
	}))
}

// retryAfter returns a step that has the worker call prepare and then try the pending
// notifications. It goes by the settings and the mute as they are by then.
func (a *Alerter) retryAfter(prepare func(*undelivered)) Step {
	return func(now Clock) []Ruling {
		settings, muted := a.world.Settings, Quiet(a.world.MutedUntil, now.Wall)
		select {
		case a.notifications <- func() {
			prepare(&a.undelivered)
			if muted || !settings.Notify.Enabled {
				a.undelivered.pending = nil
			}
			a.retry(settings)
		}:
		default: // the jobs that wait will try again
		}
		return nil
	}
}
