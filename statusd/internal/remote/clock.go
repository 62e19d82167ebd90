package remote

import (
	"slices"
	"time"

	"agentlight/internal/status"
)

// tolerance is how far a host's clock may seem off before its times are moved.
const tolerance = 5 * time.Second

// clock moves a host's times onto this machine's clock. The documents carry no
// time of sending, but a change that arrives on a live connection has just happened.
type clock struct {
	ahead  time.Duration
	latest time.Time        // the latest of the host's own times in the last document
	since  map[string]moved // by session, so that a row's time never moves twice
}

type moved struct {
	there, here time.Time
	episode     string
}

// adjust rewrites Since and sorts the sessions. first marks a connection's first document.
func (c *clock) adjust(sessions []status.Session, first bool, now time.Time) {
	now = now.UTC()
	var latest time.Time
	changed := false
	for _, s := range sessions {
		if s.Since.After(latest) {
			// A new row can be an old one that was only just found.
			before, known := c.since[s.ID]
			latest, changed = s.Since, known && !before.there.Equal(s.Since)
		}
	}
	if seems := latest.Sub(now); !latest.IsZero() && (seems > c.ahead || !first && changed && latest.After(c.latest)) {
		c.ahead = seems
		if seems.Abs() < tolerance {
			c.ahead = 0
		}
	}
	since := make(map[string]moved, len(sessions))
	for i, s := range sessions {
		m, known := c.since[s.ID]
		switch here := s.Since.Add(-c.ahead); {
		case known && (m.there.Equal(s.Since) || s.Episode != "" && s.Episode == m.episode):
			// An episode keeps its time here, whatever is done to the host's clock.
		case s.Since.IsZero() || here.After(now):
			m.here = now
		case known && !first && s.Episode != "" && now.Sub(here) > tolerance:
			m.here, c.ahead = now, s.Since.Sub(now) // it has only just begun, so the host's clock was set back
		default:
			m.here = here
		}
		m.there, m.episode = s.Since, s.Episode
		since[s.ID], sessions[i].Since = m, m.here
	}
	c.latest, c.since = latest, since
	slices.SortFunc(sessions, status.Compare)
}
