package statusd

import (
	"context"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd/internal/alerts"
	"agentlight/statusd/internal/focus"
)

type (
	// Pill is what the pop-in's pill should show.
	Pill = alerts.Pill
	// PillEnd says how a pill left the screen.
	PillEnd = alerts.PillEnd
)

// The ways in which a pill leaves.
const (
	PillTimedOut  = alerts.PillTimedOut
	PillDismissed = alerts.PillDismissed
	PillFailed    = alerts.PillFailed
)

func runAlerts(ctx context.Context, d *Daemon, updates <-chan Update) {
	alerter := alerts.Start(ctx, alerts.Daemon{
		Dirs: d.store.dirs,
		Looking: func(ctx context.Context, s status.Session) bool {
			return len(focus.Check(ctx, d.core.viewsOfFar, s).Looked) > 0
		},
		MarkSeen: func(sessions ...status.Session) error { return markSeen(d.store.dirs, sessions...) },
		Warn:     d.warn, Reporter: d.reporter,
		Jump: func(ctx context.Context, id string) error {
			return Complaint(d.store, d.PopIn().Do(ctx, status.Action{Verb: status.DoJump, Session: id}))
		},
		Pill: d.surface.Pill,
		Log: func(session string, channel alerts.Channel, outcome, why string) {
			d.store.record(Decision{Time: time.Now(), Session: session, Topic: channel.String(), Outcome: outcome, Why: why})
		},
	})
	defer alerter.Stop()
	var (
		last Update
		held bool // a push waits for the user to leave
	)
	followUser := func(u *Update) {
		if d.learnPresence(u, last, held) && !u.First { // what the user did came before the changes
			alerter.Observe(u.Snapshot, u.Settings, u.atDesk, nil, false)
		}
	}
	// A faded stop is not among what the status calls open, so no update tells that the user has left it behind.
	followUserAlone := func() {
		u := last
		u.Changes, u.First = nil, false
		followUser(&u)
		last = u
	}
	for {
		for held != alerter.HoldsPush() {
			held = !held
			followUserAlone()
		}
		var moved <-chan struct{}
		if held {
			moved = d.user.Moved()
		}
		select {
		case u, open := <-updates:
			if !open {
				return
			}
			followUser(&u)
			alerter.Observe(u.Snapshot, u.Settings, u.atDesk, u.Changes, u.First)
			last = u
		case <-moved:
			followUserAlone()
		case step := <-alerter.Steps():
			alerter.Take(step)
		}
	}
}

// AlertResult says how a test alert fared on one channel: "desktop", "ntfy", "pushover", "webhook" or "command".
type AlertResult struct {
	Channel string
	Err     error
}

// TestAlerts sends one alert to the desktop, notify.command and each push service
// that is on, whatever is muted. With push on and notify.enabled off, it spares the desktop.
func TestAlerts(ctx context.Context, settings config.Settings) (results []AlertResult) {
	alerts.SendTest(ctx, settings, func(channel string, err error) { results = append(results, AlertResult{channel, err}) })
	return results
}

// PushSecrets lists the names under which push looks for its tokens.
func PushSecrets() []string { return alerts.Secrets() }

// PushRefusals lists the push services whose token would go over http:// to another machine.
func PushRefusals(settings config.Settings) []status.Problem {
	return alerts.Refusals(context.Background(), settings.Push)
}

// refusedPush is PushRefusals where no daemon runs. One that does lists them itself, by the tokens that it has.
func (s *Store) refusedPush(settings config.Settings) []status.Problem {
	if !alerts.AnyInClear(settings.Push) || s.Running() {
		return nil
	}
	return PushRefusals(settings)
}

// PushMended tells a running daemon that a test has reached a service, or that one of its tokens has changed.
func (s *Store) PushMended(name string) error {
	if !s.Running() {
		return nil
	}
	return alerts.Mended(s.dirs, name)
}
