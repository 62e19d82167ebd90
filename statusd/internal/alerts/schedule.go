package alerts

import (
	"container/heap"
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
	index   int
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
	if len(p.queue) == 0 {
		return 0, false
	}
	return p.queue[0].due, true
}

// Tick decides on all that is due.
func (p *Policy) Tick(now Clock) []Verdict {
	p.now = now
	for len(p.queue) > 0 && p.queue[0].due <= now.Up {
		p.advance(p.queue[0], false)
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
	heap.Push(&p.queue, a)
}

func (p *Policy) unqueue(a *alert) {
	a.track.pending[a.channel] = nil
	heap.Remove(&p.queue, a.index)
}

// queue is a heap of alerts, soonest first.
type queue []*alert

func (q queue) Len() int { return len(q) }

func (q queue) Less(i, j int) bool {
	return q[i].due < q[j].due || q[i].due == q[j].due && q[i].channel < q[j].channel
}

func (q queue) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

func (q *queue) Push(x any) {
	a := x.(*alert)
	a.index, *q = len(*q), append(*q, a)
}

func (q *queue) Pop() any {
	last := len(*q) - 1
	a := (*q)[last]
	(*q)[last], *q = nil, (*q)[:last]
	return a
}
