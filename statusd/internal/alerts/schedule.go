package alerts

import (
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
	asked   bool
}

func (p *Policy) schedule(t *track, c Channel) {
	if old := t.pending[c]; old != nil {
		p.unqueue(old)
	}
	var delay time.Duration
	if c != PopIn {
		if delay = requestLasts; t.session.State == status.Done {
			delay = doneQuiet
		}
	}
	if c == Push {
		delay = max(delay, p.world.Settings.Push.After)
	}
	p.enqueue(&alert{track: t, channel: c, began: p.now, due: p.now.Up + delay})
}

// Next returns the reading of Clock.Up at which to call Tick. At rest there is none.
func (p *Policy) Next() (due time.Duration, pending bool) {
	if p.queue.Len() == 0 {
		return 0, false
	}
	return p.queue.First().due, true
}

// Tick decides on all that is due.
func (p *Policy) Tick(now Clock) []Verdict {
	p.now = now
	for p.queue.Len() > 0 && p.queue.First().due <= now.Up {
		p.advance(p.queue.First(), false)
	}
	verdicts := p.verdicts
	p.verdicts = nil
	return verdicts
}

// Answer tells whether the user is looking at the session that q was about.
// A late answer changes no decision.
func (p *Policy) Answer(now Clock, q Question, looking bool) []Verdict {
	p.now = now
	a := q.alert
	if a.track.pending[a.channel] == a {
		p.advance(a, looking)
	}
	a.track.away = !looking
	return p.Tick(now)
}

// advance takes an alert one step on: to its question, or to its end.
func (p *Policy) advance(a *alert, looking bool) {
	t, c := a.track, a.channel
	p.unqueue(a)
	switch why := p.objection(a); {
	case why != "":
		p.decide(t, c, Skip, why)
	case looking:
		p.decide(t, c, Skip, whyLooking)
	case !a.asked && (c != Push || !p.world.Settings.Push.IgnoreFocus):
		a.asked, a.due = true, p.now.Up+patience(a)
		p.enqueue(a)
		p.verdicts = append(p.verdicts, Verdict{Session: t.session, Channel: c, Outcome: Ask, Question: Question{a}})
	default:
		if c != PopIn {
			t.live[c] = true
			p.budgets[c].spend(t.session.ID, p.now.Up)
		}
		p.decide(t, c, Announce, p.reason(a))
	}
}

func patience(a *alert) time.Duration {
	switch {
	case a.channel != PopIn:
		return LongestWait
	case a.track.away && a.track.open != nil:
		return hurriedWait
	}
	return popInWait
}

func (p *Policy) enqueue(a *alert) {
	a.track.pending[a.channel] = a
	p.queue.Put(a)
}

func (p *Policy) unqueue(a *alert) {
	a.track.pending[a.channel] = nil
	p.queue.Remove(a)
}

// Before orders the queue.
func (a *alert) Before(b *alert) bool {
	return a.due < b.due || a.due == b.due && a.channel < b.channel
}
