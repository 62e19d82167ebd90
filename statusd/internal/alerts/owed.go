package alerts

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/retry"
	"agentlight/internal/status"
)

// owed holds the notifications that the desktop has not taken yet. A request's
// is tried until it is withdrawn, any other for maxAge. Only the worker for
// notifications uses it.
type owed struct {
	debts   []debt // oldest first, and one for a session at most
	backoff retry.Backoff
	timer   *time.Timer
	warned  bool // that there is no desktop
}

type debt struct {
	Ruling
	since  time.Time
	logged bool // its first failure
}

// owe shows a notification, now or once the service answers.
func (a *Alerter) owe(v Ruling, settings config.Settings) {
	a.owed.debts = append(a.without(v.Session.ID), debt{Ruling: v, since: time.Now()})
	a.pay(settings)
}

// forgive calls off a session's notification, and reports whether one was owed.
func (a *Alerter) forgive(session string) bool {
	before := len(a.owed.debts)
	a.owed.debts = a.without(session)
	if len(a.owed.debts) == 0 {
		a.owed.backoff.Reset()
	}
	return len(a.owed.debts) < before
}

func (a *Alerter) without(session string) []debt {
	return slices.DeleteFunc(a.owed.debts, func(d debt) bool { return d.Session.ID == session })
}

func (a *Alerter) pay(settings config.Settings) {
	o := &a.owed
	pause := o.backoff.Try(func() error {
		for ; len(o.debts) > 0; o.debts = o.debts[1:] {
			d := &o.debts[0]
			if d.Session.Light != status.Waiting && time.Since(d.since) > maxAge {
				continue
			}
			err := a.show(d.Ruling, settings)
			if err == nil {
				a.log(d.Ruling, "shown", d.Why)
				continue
			}
			if !d.logged {
				d.logged = true
				a.log(d.Ruling, "failed", err.Error())
			}
			// Where there is no desktop, nobody expects a notification, and one warning is enough.
			absent := errors.Is(err, desktop.ErrNoBus) || errors.Is(err, desktop.ErrNoNotifications)
			if !absent || desktop.HasDisplay() && desktop.BusAddress() != "" {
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
		o.timer = time.AfterFunc(pause, func() { a.post(a.payAgain) })
	}
}

// payAgain goes by the settings and the mute as they are by now.
func (a *Alerter) payAgain(now Clock) []Ruling {
	settings, muted := a.world.Settings, Quiet(a.world.MutedUntil, now.Wall)
	select {
	case a.notifications <- func() {
		if muted || !settings.Notify.Enabled {
			a.owed.debts = nil
		}
		a.pay(settings)
	}:
	default: // the jobs that wait will try again
	}
	return nil
}
