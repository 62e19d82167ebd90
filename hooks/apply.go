package hooks

import (
	"slices"

	"agentlight/internal/status"
)

// repeatWithin is how close the same event must follow to count as delivered
// twice, as when an agent runs both its own entry and Claude Code's.
const repeatWithin Millis = 1000

// maxOpen bounds each list of a record. The oldest entry gives way.
const maxOpen = 64

// apply folds one event into the record. It is pure.
func (r *Record) apply(e event, now Millis) {
	open := slices.Clone(r.Requests)
	if !r.applyUnordered(e, now) {
		r.applyInOrder(e, now)
	}
	if !r.waitsForSubagent() {
		r.Awaited = nil
	}
	if len(r.Requests) < len(open) {
		r.Answered = now
		r.keepPast(open, e, now)
	}
}

func (r *Record) applyInOrder(e event, now Millis) {
	if r.late(e, now) {
		if e.kind == turnEnd && e.withinTurn {
			r.Rested = now
		}
		return
	}
	if e.unlessSubagent && r.delegating() || e.ifAwaited && e.actor != "" && !slices.Contains(r.Awaited, e.actor) {
		return
	}
	r.noteSubagent(e)
	switch e.kind {
	case prompt:
		if e.actor == "" {
			r.drop(func(actor string) bool { return actor == "" })
			r.Turn.Compacting, r.Finished, r.Unclaimed = false, nil, nil
			if r.Turn.Open() {
				r.forgetQuietSubagents() // the last turn may have failed without a word
			}
		}
		r.work(e, now)
	case limitRetry:
		if e.actor == "" && r.Turn.Open() {
			r.Turn.noteLimit(now)
		}
	case busy:
		if e.actor == "" && r.Turn.Open() && r.Turn.Limited != 0 && r.Turn.Retried == 0 {
			r.Turn.Retried = now // only a try, which proves nothing yet
			break
		}
		r.work(e, now)
		// Only this shows that the agent goes on after a refusal. A call's start can be told after its answer.
		r.Turn.Refused = r.Turn.Refused && e.actor != ""
	case toolStart:
		r.work(e, now)
		r.startCall(e, now)
		if e.asks != "" {
			r.openRequest(e, now)
		} else if e.approved {
			r.approve(e)
		}
	case toolEnd:
		if r.Turn.Active == 0 { // the hooks were installed in mid-turn
			r.work(e, now)
		}
		r.endCall(e, now)
	case batchEnd:
		for _, c := range r.Calls {
			if c.Actor == e.actor {
				r.finish(c, now)
			}
		}
		r.drop(func(actor string) bool { return actor == e.actor })
	case ask:
		if r.askedByFinishedCall(e, now) {
			r.setAside(e, now)
		} else {
			r.work(e, now)
			r.openRequest(e, now)
		}
	case reminder:
		if r.remindsOfUnknown(e) && !r.askedByFinishedCall(e, now) {
			r.work(e, now)
			r.openRequest(e, now)
		}
	case answer:
		r.Requests = slices.DeleteFunc(r.Requests, func(q Request) bool { return q.ID == e.request })
		r.Turn.Refused = r.Turn.Refused || e.refused && e.actor == ""
	case notice:
		r.Noticed = now
	case turnEnd, subagentEnd:
		if e.actor != "" {
			r.endSubagent(e.actor, now)
		} else if e.kind == turnEnd {
			r.closeTurn(e, now)
		}
	case compactStart:
		// A turn still open is one whose end no hook told of: nobody can compact in mid-turn.
		if e.actor == "" {
			r.drop(func(actor string) bool { return actor == "" })
			r.Turn = Turn{Opened: now, Active: now, Compacting: true}
		}
	case compactEnd:
		if r.Turn.Open() && r.Turn.Compacting {
			r.closeTurn(e.ends(status.Idle), now)
		}
	case sessionEnd:
		r.forget()
		r.Ended = true
	case ignored, sessionStart, subagentStart, quotas:
	}
}

// retryTakes is the longest that a try after a usage limit takes to fail.
const retryTakes Millis = 10_000

func (t *Turn) noteLimit(now Millis) {
	if t.Limited == 0 || t.Retried != 0 && now-t.Retried > retryTakes {
		t.Limited = now
	}
	t.Retried = 0
}

// late reports whether e belongs to a turn that is over.
func (r *Record) late(e event, now Millis) bool {
	if e.actor != "" {
		return false
	}
	if r.Turn.Open() {
		return e.withinTurn && !e.at.IsZero() && now < r.Turn.Opened && near(now, r.Turn.Opened, repeatWithin)
	}
	if e.withinTurn || !e.at.IsZero() && now < r.Turn.Closed && near(now, r.Turn.Closed, Millis(longestDelay.Milliseconds())) {
		return true
	}
	if e.turn == "" || e.turn != r.Turn.ID {
		return false
	}
	// Claude Code ends a turn under the id of the prompt queued after it, so the
	// id alone does not make a tool or a stop late.
	raced := r.Turn.Outcome != status.Done && near(now, r.Turn.Closed, repeatWithin/2)
	return e.kind == ask || raced && (e.kind == toolStart || e.kind == turnEnd)
}

// movedOnSince reports whether a turn began or ended while the hook of e was held up.
func (r *Record) movedOnSince(e event, at Millis) bool {
	if e.actor != "" {
		return at < r.Handback && !slices.Contains(r.Subagents, e.actor)
	}
	return at < r.Turn.Closed || at < r.Turn.Opened && e.kind != ask
}

// work notes that the main agent is in a turn. A subagent may outlive one.
func (r *Record) work(e event, now Millis) {
	if e.actor != "" && r.Turn.Closed != 0 {
		return
	}
	switch {
	case r.Turn.Open() && e.kind != prompt:
	case e.kind != prompt && r.Turn.Opened != 0 && r.Handback > r.Turn.Closed:
		// The task goes on after its subagents, so its length counts from its prompt.
		r.Turn = Turn{Opened: r.Turn.Opened}
	default:
		before := r.Turn.ID
		if r.Turn = (Turn{Opened: now}); e.unordered && e.turn != before {
			r.Turn.After = before
		}
	}
	r.Turn.Active = now
	if e.actor == "" {
		r.Turn.Limited, r.Turn.Retried = 0, 0
	}
}

func (r *Record) closeTurn(e event, now Millis) {
	turn := &r.Turn
	if e.outcome == status.Done && (turn.Compacting && turn.Open() || turn.Refused) {
		e.outcome = status.Idle
	}
	if !turn.Open() && (e.outcome != turn.Outcome || !near(now, turn.Closed, repeatWithin)) {
		// A turn whose start had no event. After a subagent's end, or a stop that did not hold, it is still the same task.
		if r.Handback <= turn.Closed && turn.Resumed == 0 {
			turn.Opened = 0
		}
		*turn = Turn{Opened: turn.Opened, Active: now}
	}
	if turn.Open() {
		turn.Closed, turn.Outcome, turn.ID, turn.Refused = now, e.outcome, e.turn, false
		turn.Cause, turn.ResetsAt = e.cause, MillisOf(e.resetsAt)
	}
	r.endWithTurn(e)
}

// forget clears all that belongs to one run of the agent.
func (r *Record) forget() {
	r.Turn, r.Calls, r.Requests, r.Subagents, r.Handback, r.Ended = Turn{}, nil, nil, nil, 0, false
	r.Finished, r.Unclaimed, r.Past, r.Awaited = nil, nil, nil, nil
}

func appendCapped[T any](list []T, item T) []T {
	return append(list[max(len(list)+1-maxOpen, 0):], item)
}

// near looks both ways, since the clock may have been set back between the two.
func near(a, b, within Millis) bool { return max(a-b, b-a) <= within }
