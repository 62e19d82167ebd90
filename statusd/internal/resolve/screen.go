package resolve

import (
	"slices"
	"time"

	"agentlight/internal/status"
)

// This file holds the two rules by which what is on the screen now outranks what the hooks said before.

// leftoverLife is how long a dialog that was answered before it was drawn may stay on the screen.
const leftoverLife = time.Second

// dialogOnScreen returns the request for a dialog that no other source holds open. It counts for as
// long as it shows, unless its own request was seen answered: a screen trails the hooks.
func (f facts) dialogOnScreen(c *clock) (verdict, bool) {
	past := slices.Clone(f.Past)
	for _, q := range f.Requests {
		q.Left, q.Dropped = f.settled[q.ID].At, f.settled[q.ID].Presumed
		past = append(past, q)
	}
	answered := false
	for _, q := range slices.Backward(past) {
		switch drawn := f.screen.Since; {
		case drawn.After(q.Left):
			// It is another dialog, unless a busy agent drew this one late. Then it goes at once.
			if drawn.Sub(q.Left) < screenLag && !f.screen.MovedOn && !c.waited(drawn, leftoverLife) {
				answered = true
			}
		case q.At.Sub(drawn) > screenLag: // another dialog's
		case q.Dropped:
			v := verdictFromRequest(q) // under its old name, so that it raises no second alert
			v.source, v.rule, v.why = f.screen.Source, f.screen.Rule, whyOnScreen(v.state)
			return v, true
		default:
			answered = true
		}
	}
	return verdictFrom(f.screen), !answered
}

// worksOnScreen is true while the screen shows work, and keeps changing, well after the turn's end.
func (f facts) worksOnScreen(end verdict, c *clock) bool {
	if f.screen.State.Light() != status.Working || end.state == status.Limited || f.own.State != "" {
		return false
	}
	if !f.screen.Moving { // it may only have dropped its spinner between two steps
		return f.outlasted(end, f.screen.Since)
	}
	return c.waited(end.since, reopenLag) && c.waited(f.screen.Since, lateWorkLag)
}

// endedLaterOnScreen is true when a turn that the screen had reopened has ended there with no hook.
func (f facts) endedLaterOnScreen(end verdict) bool {
	began := f.screen.Since.Add(-time.Duration(f.screen.RanSeconds) * time.Second)
	return f.screen.State == status.Done && end.state != status.Limited && f.own.State == "" && f.outlasted(end, began)
}

// outlasted reports whether the screen's work was under way at the turn's end, and went on well beyond it.
// Work that began later, such as the spinner of a slash command, is not that turn's and announces no finish.
func (f facts) outlasted(end verdict, began time.Time) bool {
	return began.Sub(end.since) < lateWorkLag && f.screen.Moved.Sub(end.since) > reopenLag
}
