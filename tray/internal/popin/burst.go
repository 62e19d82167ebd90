package popin

import "time"

const (
	// burstGap is the longest rest between two changes of one burst.
	burstGap = 15 * time.Millisecond
	// tolerated is how many changes in a row are drawn at once.
	tolerated = 4
	pause     = 300 * time.Millisecond
)

// BurstMeter slows a drawing loop down while changes come faster than anyone can
// see. A new icon costs the tray and the panel far more than its event did.
type BurstMeter struct {
	free   time.Time // when the loop last began to wait
	streak int
}

// Pause returns how long to rest, now that a change which woke the loop is drawn.
func (m *BurstMeter) Pause(woke, now time.Time) (rest time.Duration) {
	m.streak++
	if woke.Sub(m.free) > burstGap {
		m.streak = 0
	}
	if m.streak >= tolerated {
		rest = pause
	}
	m.free = now.Add(rest)
	return rest
}
