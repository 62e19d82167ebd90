package resolve

import "time"

// clock answers questions about time, and notes the first moment at which one
// of its answers will change.
type clock struct {
	now, next time.Time
}

func (c *clock) wakeAt(t time.Time) {
	if c.next.IsZero() || t.Before(c.next) {
		c.next = t
	}
}

// passed reports whether d has gone by since t.
func (c *clock) passed(t time.Time, d time.Duration) bool {
	if due := t.Add(d); c.now.Before(due) {
		c.wakeAt(due)
		return false
	}
	return true
}

// waited is like passed, for the short waits between sources. If t lies well in the future,
// the clock was set back, and the wait must not last until the clock has caught up.
func (c *clock) waited(t time.Time, grace time.Duration) bool {
	return t.Sub(c.now) > time.Second || c.passed(t, grace)
}

func latest(times ...time.Time) time.Time {
	var last time.Time
	for _, t := range times {
		if t.After(last) {
			last = t
		}
	}
	return last
}
