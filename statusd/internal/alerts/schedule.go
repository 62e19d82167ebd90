package alerts

import (
	"cmp"
	"time"

	"agentlight/internal/status"
)

const (
	requestLasts = time.Second
	doneQuiet    = 5 * time.Second

	// How long an answer on where the user looks may take. The pop-in hurries
	// when it has news for someone who was last known to be elsewhere.
	hurriedWait = 30 * time.Millisecond
	popInWait   = 500 * time.Millisecond
	// LongestWait is the most that any question is given.
	LongestWait = 2 * time.Second
)

// alert is an interruption that waits for its time, and then for an answer.
type alert struct {
	track   *track
	channel Channel
	began   Clock
	due     time.Duration
	cause   string // why it comes, unless it is the first news of its episode
	asked   bool
	delayed bool // by the limit on rate
}

func (p *Policy) schedule(t *track, c Channel) *alert {
	delay, settings := requestLasts, p.world.Settings
	switch {
	case c == PopIn:
		delay = 0
	case c == reminder:
		delay = settings.Notify.RemindAfter
	case t.session.State == status.Done:
		delay = doneQuiet
	}
	if c.isPush() {
		delay = max(delay, settings.Push.After)
	}
	return p.enqueue(&alert{track: t, channel: c, began: p.now, due: p.now.Up + delay})
}

// remind repeats a request on each channel whose first alert is no longer to come.
// On the desktop that is a notification, or the pill if notifications are off.
func (p *Policy) remind(t *track) {
	t.open.decided[reminder] = true
	if t.session.Unsure { // it may have been answered
		return
	}
	desktop := Desktop
	if !p.world.Settings.Notify.Enabled {
		desktop = PopIn
	}
	for _, c := range []Channel{desktop, Push, Webhook, Command} {
		if p.offers(reminder) && p.offers(c) && t.pending[c] == nil && (c != desktop || !t.onPill) {
			p.enqueue(&alert{track: t, channel: c, cause: whyReminder, began: p.now, due: p.now.Up})
		}
	}
}

// Next returns the reading of Clock.Up at which to call Tick. At rest there is none.
func (p *Policy) Next() (due time.Duration, pending bool) {
	due, pending = p.pill.ends, len(p.pill.tracks) > 0
	if p.queue.Len() > 0 && (!pending || p.queue.First().due < due) {
		return p.queue.First().due, true
	}
	return due, pending
}

// Tick decides on all that is due.
func (p *Policy) Tick(now Clock) []Ruling {
	p.now = now
	if p.pill.ends <= now.Up {
		p.endPill(PillTimedOut)
	}
	for p.queue.Len() > 0 && p.queue.First().due <= now.Up {
		p.advance(p.queue.First(), false)
	}
	rulings := p.rulings
	p.rulings = nil
	return rulings
}

// Answer tells whether the user is looking at the session that q was about.
// A late answer changes no decision.
func (p *Policy) Answer(now Clock, q Question, looking bool) []Ruling {
	p.now = now
	a := q.alert
	if a.track.pending[a.channel] == a {
		p.advance(a, looking)
	}
	a.track.elsewhere = !looking
	return p.Tick(now)
}

// advance takes an alert one step on: to its question, to a later time, or to its end.
func (p *Policy) advance(a *alert, looking bool) {
	t, c := a.track, a.channel
	p.unqueue(a)
	if c == reminder {
		p.remind(t)
		return
	}
	switch why := p.objection(a); {
	case p.requests[t] && why == whyDisturb:
		t.open.held = true
		p.say(t, c, Delay, why)
	case (p.requests[t] || a.cause == whyLeftDesk) && (why == whyPerSession || why == whyOverall):
		a.asked, a.due = false, p.budgets[c].frees(t.session.ID, why)
		p.enqueue(a)
		if !a.delayed {
			p.say(t, c, Delay, why)
		}
		a.delayed = true
	case why != "":
		p.decide(t, c, Skip, why)
	case looking && !p.world.Away:
		if t.open != nil {
			t.open.spared[c] = true
		}
		p.decide(t, c, Skip, whyLooking)
	case !a.asked && !p.world.Away && (!c.isPush() || !p.world.Settings.Push.IgnoreFocus):
		a.asked, a.due = true, p.now.Up+patience(a)
		p.enqueue(a)
		p.rulings = append(p.rulings, Ruling{Session: t.session, Channel: c, Outcome: Ask, Question: Question{a}})
	case c == Push && holdsPush(p.world) && !t.open.decided[reminder]:
		p.holdPush(t)
	case c == PopIn:
		p.announceOnPill(t, p.reason(a))
	default:
		if a.cause == whyReminder && c == Desktop {
			p.withdraw(t, whyReminder, Desktop) // most services would replace it in place, unnoticed
		}
		if t.open != nil { // news of work must not hold back the request that follows
			p.budgets[c].spend(t.session.ID, p.now.Up)
		}
		if c == Push { // a reminder takes the place of what was held
			delete(p.held, t)
		}
		t.live[c] = true
		p.decide(t, c, Announce, p.reason(a))
	}
}

func patience(a *alert) time.Duration {
	switch {
	case a.channel != PopIn:
		return LongestWait
	case a.track.elsewhere && a.track.open != nil:
		return hurriedWait
	}
	return popInWait
}

// enqueue replaces what is pending on the alert's channel.
func (p *Policy) enqueue(a *alert) *alert {
	p.unqueue(a.track.pending[a.channel])
	a.track.pending[a.channel] = a
	p.queue.Put(a)
	return a
}

func (p *Policy) unqueue(a *alert) {
	if a != nil {
		a.track.pending[a.channel] = nil
		p.queue.Remove(a)
	}
}

// Before orders the queue. Of alerts that a limit delayed, the oldest goes first.
func (a *alert) Before(b *alert) bool {
	return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(a.channel, b.channel), cmp.Compare(a.began.Up, b.began.Up)) < 0
}
