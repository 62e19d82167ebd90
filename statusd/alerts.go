package statusd

import (
	"context"
	"sync"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd/internal/alerts"
)

// maxQuestions bounds the helper programs that ask terminals at one time.
const maxQuestions = 16

// alerter carries out the policy's verdicts. All that can block runs elsewhere.
type alerter struct {
	*daemon
	policy  alerts.Policy
	began   time.Time
	world   alerts.World
	answers chan answer
	asking  int
	popIns  worker
	desktop desktopAlerts
	phone   pushAlerts
	helpers sync.WaitGroup
}

type answer struct {
	question alerts.Question
	looking  bool
}

func runAlerts(ctx context.Context, d *daemon, updates <-chan Update) {
	ctx, stop := context.WithCancel(ctx)
	a := &alerter{
		daemon: d, began: time.Now(), answers: make(chan answer, maxQuestions),
		popIns: newWorker(), desktop: desktopAlerts{daemon: d, jobs: newWorker()}, phone: pushAlerts{daemon: d},
	}
	a.helpers.Go(func() { d.work(ctx, a.popIns) })
	a.helpers.Go(func() { d.work(ctx, a.desktop.jobs); a.desktop.screen.Close() })
	defer func() { stop(); a.helpers.Wait(); a.phone.wait() }()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		timer.Stop()
		if due, pending := a.policy.Next(); pending {
			timer.Reset(due - time.Since(a.began))
		}
		select {
		case update, open := <-updates:
			if !open {
				return
			} else if update.First { // reading many sessions takes a while
				a.began = time.Now()
			}
			a.carryOut(ctx, a.observe(update))
		case got := <-a.answers:
			a.asking--
			a.carryOut(ctx, a.policy.Answer(a.now(), got.question, got.looking))
		case <-timer.C:
			a.carryOut(ctx, a.policy.Tick(a.now()))
		}
	}
}

func (a *alerter) now() alerts.Clock {
	now := time.Now()
	return alerts.Clock{Wall: now.Round(0), Up: now.Sub(a.began)}
}

func (a *alerter) settings() config.Settings { return a.world.Settings }

func (a *alerter) observe(u Update) []alerts.Verdict {
	now := a.now()
	if u.Settings.Push != a.settings().Push || u.Settings.Notify.Private != a.settings().Notify.Private ||
		alerts.Quiet(u.MutedUntil, now.Wall) {
		a.phone.cancel("")
	}
	a.world = alerts.World{Settings: u.Settings, MutedUntil: u.MutedUntil, Hosts: u.Hosts, HasPopIn: a.surface.PopIn != nil}
	return a.policy.Observe(now, a.world, u.Changes, u.First)
}

func (a *alerter) carryOut(ctx context.Context, verdicts []alerts.Verdict) {
	for _, v := range verdicts {
		switch {
		case v.Outcome == alerts.Ask:
			a.ask(ctx, v)
		case v.Outcome == alerts.Skip:
			a.recordVerdict(v, string(v.Outcome), v.Why)
		case v.Channel == alerts.PopIn:
			a.assign(a.popIns, v, func() { a.surface.PopIn(v.Session); a.recordVerdict(v, "shown", v.Why) })
		case v.Channel == alerts.Desktop:
			a.desktop.carryOut(ctx, v, a.settings())
		default:
			a.phone.carryOut(ctx, v, a.settings())
		}
	}
}

func (a *alerter) ask(ctx context.Context, v alerts.Verdict) {
	if a.asking == maxQuestions {
		a.carryOut(ctx, a.policy.Answer(a.now(), v.Question, false))
		return
	}
	a.asking++
	a.helpers.Go(func() {
		ctx, cancel := context.WithTimeout(ctx, alerts.LongestWait)
		defer cancel()
		looking := false
		a.shielded(func() { looking = a.store.Looking(ctx, v.Session) })
		a.answers <- answer{v.Question, looking}
		// What was on screen for a whole second has been seen, and needs no place in the inbox.
		if looking && v.Channel == alerts.Desktop {
			a.warn(a.store.MarkSeen(v.Session))
		}
	})
}

func (d *daemon) recordVerdict(v alerts.Verdict, outcome, why string) {
	d.store.record(Decision{Time: time.Now(), Session: v.Session.ID, Topic: v.Channel.String(), Outcome: outcome, Why: why})
}

// AlertResult says how a test alert fared on one channel: "desktop", "ntfy", "pushover" or "webhook".
type AlertResult struct {
	Channel string
	Err     error
}

// TestAlerts sends one alert to the desktop and to each push service that is
// on, whatever is muted. With push on and notify.enabled off, it spares the desktop.
func (s *Store) TestAlerts(ctx context.Context, settings config.Settings) []AlertResult {
	const title, body = "agentlight works", "This is a test."
	var results []AlertResult
	if settings.Notify.Enabled || !settings.Push.Enabled() {
		results = append(results, AlertResult{"desktop", testDesktop(desktopMessage(title, body, status.Working, settings))})
	}
	return append(results, testPush(ctx, title, body, settings.Push)...)
}
