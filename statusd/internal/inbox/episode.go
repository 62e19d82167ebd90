package inbox

import (
	"time"

	"agentlight/internal/status"
)

// Window is how far apart two sources may date the same episode.
const Window = 45 * time.Second

// Episode is one request or one stop. The inbox and the alerts both use it to
// tell a new one from another source's report of a known one.
type Episode struct {
	State status.State `json:"state"`
	Since time.Time    `json:"since"`
	// Episodes holds each source's own name for it.
	Episodes map[status.Source]string `json:"episodes"`
}

// HasEpisode reports whether the row's state is a request or a stop.
func HasEpisode(s status.Session) bool {
	light := s.State.Light()
	return light == status.Waiting || light == status.Stopped
}

// EpisodeOf returns the row's episode.
func EpisodeOf(s status.Session) Episode {
	e := Episode{State: s.State, Since: s.Since}
	e.Join(s)
	return e
}

// Named reports whether the row calls the episode by one of its known names.
func (e Episode) Named(s status.Session) bool {
	if !alike(s.State, e.State) {
		return false
	}
	for _, name := range e.Episodes {
		if name == episode(s) {
			return true
		}
	}
	return false
}

// TakenOverBy reports whether the row is another source's report of this open
// episode. A new name from a source that already reported it is a new episode.
func (e Episode) TakenOverBy(s status.Session) bool {
	_, known := e.Episodes[s.Source]
	return !known && alike(s.State, e.State) && s.Since.Sub(e.Since).Abs() <= Window
}

// Join adds the row's name for the episode.
func (e *Episode) Join(s status.Session) {
	if e.Episodes == nil {
		e.Episodes = map[status.Source]string{}
	}
	e.Episodes[s.Source] = episode(s)
}

// LookedAt reports whether the user has looked at the row since it began.
func (e Episode) LookedAt(s status.Session) bool {
	return !s.LookedAt.IsZero() && !s.LookedAt.Before(e.Since)
}

// alike treats an error and a limit as one, since an error may turn out to be a limit.
func alike(a, b status.State) bool {
	failed := func(s status.State) bool { return s == status.Error || s == status.Limited }
	return a == b || failed(a) && failed(b)
}

func episode(s status.Session) string {
	if s.Episode == "" {
		return s.Since.UTC().Format(time.RFC3339Nano)
	}
	return s.Episode
}
