package popin

import "time"

const (
	slideTime = 260 * time.Millisecond
	growTime  = 180 * time.Millisecond
	// Frame is the time between two pictures of a movement.
	Frame = time.Second / 60
	// Grace lets a pointer that slipped off come back.
	Grace = 600 * time.Millisecond
)

// Timing is a pure state machine: slide in, hold, grow into the list under the
// pointer, slide out. It is hidden until Pop or Open. Its times must come from one monotonic clock.
type Timing struct {
	Hold   time.Duration
	Motion bool

	list      bool
	hovered   bool
	keyboard  bool // the list has it, and stays for as long
	dismissed bool
	entered   time.Time // when it began to slide in
	grew      time.Time // when it began to grow
	leaves    time.Time // when it begins to slide out, unless hovered
}

// Pose is what to draw at one moment.
type Pose struct {
	Visible bool
	List    bool
	Slide   float64 // from 0, out of sight, to 1, in place
	Grow    float64 // from 0, the pill's size, to 1, its own
}

// Pop announces a change: it shows the pill, or holds what is there for longer.
func (m *Timing) Pop(now time.Time) {
	if m.list && m.leaving(now) {
		*m = Timing{Hold: m.Hold, Motion: m.Motion}
	}
	m.enter(now)
}

// Open shows the list, with no pointer on it.
func (m *Timing) Open(now time.Time) {
	if m.Pose(now).Visible {
		m.expand(now)
	} else {
		m.list, m.grew = true, time.Time{}
	}
	m.enter(now)
}

// Hover says that the pointer moved over it.
func (m *Timing) Hover(now time.Time) {
	if m.Pose(now).Visible && !m.dismissed {
		m.enter(now)
		m.expand(now)
		m.hovered = true
	}
}

// Leave says that the pointer left it.
func (m *Timing) Leave(now time.Time) {
	if m.hovered {
		m.hovered, m.leaves = false, now.Add(Grace)
	}
}

// TakeKeyboard says that the list has the keyboard.
func (m *Timing) TakeKeyboard() { m.keyboard = true }

// ReleaseKeyboard says that the user has turned to another window.
func (m *Timing) ReleaseKeyboard(now time.Time) {
	if m.keyboard {
		m.keyboard, m.leaves = false, now
	}
}

// Dismiss sends it away, even from under the pointer.
func (m *Timing) Dismiss(now time.Time) {
	if !m.leaving(now) {
		m.hovered, m.keyboard, m.leaves = false, false, now
	}
	m.dismissed = true
}

// enter starts the hold, and slides in from wherever it is.
func (m *Timing) enter(now time.Time) {
	// The first picture already shows something.
	head := max(time.Duration(m.slid(now)*float64(slideTime)), 2*Frame)
	m.entered, m.leaves, m.dismissed = now.Add(-head), now.Add(m.Hold), false
}

func (m *Timing) expand(now time.Time) {
	if !m.list {
		m.list, m.grew = true, now.Add(-Frame)
	}
}

func (m *Timing) leaving(now time.Time) bool {
	return !m.hovered && !m.keyboard && !now.Before(m.leaves)
}

// slid returns how far in it is, before easing.
func (m *Timing) slid(now time.Time) float64 {
	in := m.share(now.Sub(m.entered), slideTime)
	if m.leaving(now) {
		return min(in, 1-m.share(now.Sub(m.leaves), slideTime))
	}
	return in
}

func (m *Timing) share(elapsed, whole time.Duration) float64 {
	if !m.Motion || elapsed >= whole {
		return 1
	}
	return float64(elapsed) / float64(whole)
}

func ease(t float64) float64 { return 1 - (1-t)*(1-t)*(1-t) }

// Pose returns what to draw now.
func (m *Timing) Pose(now time.Time) Pose {
	slid := m.slid(now)
	if slid <= 0 {
		return Pose{}
	}
	pose := Pose{Visible: true, List: m.list, Slide: ease(slid), Grow: 1}
	if m.list {
		pose.Grow = ease(m.share(now.Sub(m.grew), growTime))
	}
	return pose
}

// Next returns how long the pose stays as it is. ok is false if it does so until the next event.
func (m *Timing) Next(now time.Time) (wait time.Duration, ok bool) {
	switch pose := m.Pose(now); {
	case !pose.Visible:
		return 0, false
	case m.leaving(now) || pose.Slide < 1 || pose.Grow < 1:
		return Frame, true
	case m.hovered || m.keyboard:
		return 0, false
	}
	return m.leaves.Sub(now), true
}
