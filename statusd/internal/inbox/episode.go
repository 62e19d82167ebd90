package inbox

import (
	"time"

	"agentlight/internal/status"
)

// This file says when two rows tell of the same request or stop, and
// in what words. The inbox and the announcements share it, and so agree.

// Window is how far apart two sources may date the same occurrence.
const Window = 45 * time.Second

// Episode is one request or one stop.
type Episode struct {
	State status.State `json:"state"`
	Since time.Time    `json:"since"`
	// Episodes holds each source's own name for it.
	Episodes map[status.Source]string `json:"episodes"`
}

// EpisodesIn reports whether the row's state is a request or a stop.
func EpisodesIn(s status.Session) bool {
	light := s.State.Light()
	return light == status.Waiting || light == status.Stopped
}

// EpisodeOf returns the occurrence that the row tells of.
func EpisodeOf(s status.Session) Episode {
	o := Episode{State: s.State, Since: s.Since}
	o.Join(s)
	return o
}

// Named reports whether the row calls the occurrence by one of its known names.
func (o Episode) Named(s status.Session) bool {
	if !alike(s.State, o.State) {
		return false
	}
	for _, name := range o.Episodes {
		if name == episode(s) {
			return true
		}
	}
	return false
}

// TakenOverBy reports whether the row is a further source's word on an
// occurrence that is still open. A new name from a known source is a new one.
func (o Episode) TakenOverBy(s status.Session) bool {
	_, known := o.Episodes[s.Source]
	return !known && alike(s.State, o.State) && s.Since.Sub(o.Since).Abs() <= Window
}

// Join adds the row's name for the occurrence.
func (o *Episode) Join(s status.Session) {
	if o.Episodes == nil {
		o.Episodes = map[status.Source]string{}
	}
	o.Episodes[s.Source] = episode(s)
}

// LookedAt reports whether the user has looked at the row since it began.
func (o Episode) LookedAt(s status.Session) bool {
	return !s.LookedAt.IsZero() && !s.LookedAt.Before(o.Since)
}

// alike lets a failure turn out to be a limit without becoming news again.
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
