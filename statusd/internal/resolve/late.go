package resolve

import (
	"slices"
	"time"

	"agentlight/internal/status"
)

const (
	// toolHookLag is how late a hook that the agent does not wait for is expected to start at worst.
	toolHookLag = 1500 * time.Millisecond
	// waitBeginsWithin is how long after a request's hook the agent's status says that it waits.
	waitBeginsWithin = 500 * time.Millisecond
)

// settleLateHooks lets the agent's own status decide what its hooks left in doubt, since they came in no sure order.
// wasOpen lists the requests that counted the last time.
func (f *facts) settleLateHooks(wasOpen []string, c *clock) {
	if resumed := f.Turn.Resumed; !resumed.IsZero() && f.wentOnAt(resumed) {
		f.Turn = Turn{Opened: f.Turn.Opened, Active: resumed}
	}
	for _, q := range f.Doubtful {
		lag := f.own.Since.Sub(q.At)
		saysOpen := f.own.State == status.AwaitingInput && lag >= -sameDialogWithin && lag <= waitBeginsWithin
		// One that has shown must not flicker: it waits for the status to tell of it, and then ends as any other does.
		if saysOpen || f.own.State != "" && slices.Contains(wasOpen, q.ID) && (lag > 0 || !c.waited(q.At, hookLag)) {
			f.Requests = slices.Concat(f.Requests, []Request{q})
			slices.SortStableFunc(f.Requests, func(a, b Request) int { return a.At.Compare(b.At) })
		}
	}
}

// openRequests lists the ids of the requests that count and have no answer.
func (f facts) openRequests() (ids []string) {
	for _, q := range f.Requests {
		if _, answered := f.settled[q.ID]; !answered {
			ids = append(ids, q.ID)
		}
	}
	return ids
}

// wentOnAt reports whether a tool's hook that came after the turn's end shows new work, and was not merely late.
func (f facts) wentOnAt(hook time.Time) bool {
	restedAlready := f.own.State != "" && !f.own.Since.After(hook)
	return active(f.own.State) || !restedAlready && hook.Sub(f.Turn.Closed) > toolHookLag
}
