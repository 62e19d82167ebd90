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

// Jumps notices when the wall clock is set. A sleep of the machine is no jump.
type Jumps struct{ boot time.Time }

// Take returns how far the clock was set forward, or back, since the last call.
func (j *Jumps) Take() time.Duration {
	const drift = 5 * time.Second
	before := j.boot
	j.boot = time.Now().Round(0).Add(-uptime())
	if jump := j.boot.Sub(before); !before.IsZero() && jump.Abs() > drift {
		return jump
	}
	return 0
}
