package screenwatch

import (
	"time"

	"agentlight/internal/screenrules"
	"agentlight/internal/status"
)

// stillAfter is how long a working screen may go without a change, and still count as moving. It is
// shorter than the resolver's wait after a turn's end, so that a screen which trails never reopens a turn.
const stillAfter = 2500 * time.Millisecond

// motion tells a spinner that turns from one that was left on the screen.
type motion struct {
	hash    string    // of the last screen, if that showed work
	changed time.Time // when one working screen last followed a different one
}

// see takes a look at the screen, and returns when to look again if no output comes.
func (m *motion) see(now time.Time, working bool, screen screenrules.Screen) (again time.Time) {
	last := m.hash
	if m.hash = ""; working {
		m.hash = status.Hash(screen.Title + screen.Text)
	}
	if working && last != "" && last != m.hash {
		m.changed = now
	}
	if still := m.changed.Add(stillAfter); still.After(now) {
		return still
	}
	return time.Time{}
}

// at gives the time of the last change only once the motion is over, so that work does not rewrite its observation at every frame.
func (m *motion) at(now time.Time, working bool) (moving bool, moved time.Time) {
	if working && now.Sub(m.changed) < stillAfter {
		return true, time.Time{}
	}
	return false, m.changed
}
