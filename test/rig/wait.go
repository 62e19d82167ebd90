//go:build linux

package rig

import "time"

// Patience is how long the rig waits for anything. It only matters to a test
// that is going to fail, so it suits the slowest machine.
const Patience = 90 * time.Second

// Until waits for a condition, which what describes: "the pop-in is shown".
func (w *World) Until(what string, condition func() bool) {
	w.t.Helper()
	if !poll(Patience, condition) {
		w.t.Fatalf("waited in vain until %s", what)
	}
}

// Holds checks that a condition is true now and stays true for a while.
func (w *World) Holds(what string, span time.Duration, condition func() bool) {
	w.t.Helper()
	if poll(span, func() bool { return !condition() }) {
		w.t.Fatalf("it did not hold that %s", what)
	}
}

// repeatUntil gives input that a program may ignore, and gives it again
// after each interval in which the condition has not come true. Each repeat
// is logged, since a user's key or one of agentlight's would have been lost there.
func (w *World) repeatUntil(input func(), interval time.Duration, what string, condition func() bool) {
	w.t.Helper()
	given := 0
	w.Until(what, func() bool {
		if given++; given > 1 {
			w.logRepeat(what, interval)
		}
		input()
		return poll(interval, condition)
	})
}

func (w *World) logRepeat(what string, waited time.Duration) {
	w.t.Logf("repeating input that had no effect in %v, until %s", waited, what)
}

func poll(span time.Duration, condition func() bool) bool {
	deadline := time.Now().Add(span)
	for pause := 10 * time.Millisecond; !condition(); pause = min(2*pause, 160*time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(pause)
	}
	return true
}
