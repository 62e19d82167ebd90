package watch

import "time"

// longestTimer bounds how late a ring is after a sleep, where the system has no wall-clock timer.
const longestTimer = time.Minute

// Alarm rings at a time on the wall clock, whereas Go's timers stand still while
// the machine sleeps. It may ring early, as when the clock is set. It is for one goroutine.
type Alarm struct {
	C     <-chan struct{}
	wall  *wallTimer // nil if there is none
	timer *time.Timer
}

// NewAlarm returns an Alarm that is not set.
func NewAlarm() *Alarm {
	c := make(chan struct{}, 1)
	ring := func() { Wake(c) }
	a := &Alarm{C: c, wall: newWallTimer(ring), timer: time.AfterFunc(longestTimer, ring)}
	a.timer.Stop()
	return a
}

// Set replaces the time. The zero time turns the alarm off.
func (a *Alarm) Set(t time.Time) {
	a.timer.Stop()
	if !a.wall.set(t) && !t.IsZero() {
		a.timer.Reset(min(time.Until(t), longestTimer))
	}
}

// Close frees the alarm.
func (a *Alarm) Close() {
	a.timer.Stop()
	a.wall.close()
}

// ClockChanges notices when the wall clock is set. A sleep of the machine does not count.
type ClockChanges struct{ boot time.Time }

// Take returns how far the clock was set forward, or back, since the last call.
func (c *ClockChanges) Take() time.Duration {
	const drift = 5 * time.Second
	before := c.boot
	c.boot = time.Now().Round(0).Add(-uptime())
	if change := c.boot.Sub(before); !before.IsZero() && change.Abs() > drift {
		return change
	}
	return 0
}
