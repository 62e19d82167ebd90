package inbox

import (
	"slices"
	"time"

	"agentlight/internal/status"
)

// Sample is one row as it was at some moment.
type Sample struct {
	Session status.Session
	Gone    bool // the row left the list
	At      time.Time
}

// Samples returns the changes that can matter to the inbox. A heartbeat does not.
func Samples(changes []status.Change, at time.Time) []Sample {
	var samples []Sample
	for _, c := range changes {
		switch before, after := c.Before, c.After; {
		case after.ID == "":
			samples = append(samples, Sample{before, true, at})
		case HasEpisode(before), HasEpisode(after),
			before.Light != after.Light, !before.LookedAt.Equal(after.LookedAt), !before.NoticedAt.Equal(after.NoticedAt):
			samples = append(samples, Sample{after, false, at})
		}
	}
	return samples
}

// Reconcile takes in the whole list of sessions as it is now.
func (b *Box) Reconcile(sessions []status.Session, now time.Time) {
	samples := make([]Sample, 0, len(sessions))
	listed := make(map[string]bool, len(sessions))
	for _, s := range sessions {
		samples, listed[s.ID] = append(samples, Sample{s, false, now}), true
	}
	slices.SortStableFunc(samples, func(a, b Sample) int { return a.Session.Since.Compare(b.Session.Since) })
	for _, e := range b.Entries {
		if (e.Open || e.waiting()) && !listed[e.Session] {
			samples = append(samples, Sample{status.Session{ID: e.Session}, true, now})
		}
	}
	b.Observe(samples, now)
}

// Observe takes in rows, in order. Seeing a row twice changes nothing.
func (b *Box) Observe(samples []Sample, now time.Time) {
	if b.Floor.After(now) { // the clock was set back
		b.Floor = time.Time{}
	}
	for i := range samples {
		o := &samples[i]
		b.observe(o, HasEpisode(o.Session), now)
		b.observe(notice(*o), !o.Session.NoticedAt.IsZero(), now)
	}
}

// noticed stands for the state of an agent's notification of an unknown kind.
// Such events run beside a session's requests and stops, and end none of them.
const noticed status.State = "noticed"

func notice(o Sample) *Sample {
	s := &o.Session
	s.State, s.Since, s.Episode, s.Source, s.Sources = noticed, s.NoticedAt, "", status.FromHook, nil
	return &o
}

// observe updates a session's events: its notices if o is one, else the others.
// shows says whether the row has such an event at present.
func (b *Box) observe(o *Sample, shows bool, now time.Time) {
	s := &o.Session
	shows = shows && !o.Gone
	var current *entry
	if shows {
		current = b.match(s)
	}
	if shows && current == nil && (b.Floor.IsZero() || s.Since.After(b.Floor)) {
		b.LastID++
		b.Entries = append(b.Entries, entry{ID: b.LastID, Session: s.ID, Episode: EpisodeOf(*s)})
		current = &b.Entries[len(b.Entries)-1]
	}
	for i := range b.Entries {
		e := &b.Entries[i]
		if e.Session != s.ID || (e.State == noticed) != (s.State == noticed) {
			continue
		}
		if e.LookedAt(*s) {
			e.Looked = true
			b.endWait(e, s.LookedAt, now)
		}
		switch {
		case o.At.Before(e.Checked) && !e.Checked.After(now): // another process has seen something later
		case e == current:
			e.show(o)
		default:
			b.close(e, o, now)
		}
	}
	b.trim(now)
}

func (b *Box) match(s *status.Session) *entry {
	var takenOver *entry
	for i := range b.Entries {
		switch e := &b.Entries[i]; {
		case e.Session != s.ID:
		case e.Named(*s):
			return e
		case e.Open && e.TakenOverBy(*s):
			takenOver = e
		}
	}
	return takenOver
}

// show updates the entry from a row that still shows it.
func (e *entry) show(o *Sample) {
	s := o.Session
	if !e.Open {
		e.Open, e.Settled, e.Checked = true, false, o.At
	}
	e.Join(s)
	if e.Cleared {
		return
	}
	e.Agent, e.Name, e.Branch, e.Project, e.Host = s.Agent, s.Name, s.Branch, s.Project, s.Host
	// A source that takes over may know less, such as no tool.
	if words := Describe(s); e.Title == "" || s.Tool != "" || len(e.Episodes) == 1 || words.Kind != e.Kind {
		e.Words = words
	}
	for _, source := range append(slices.Clip(s.Sources), s.Source) {
		if !slices.Contains(e.Sources, source) {
			e.Sources = append(e.Sources, source)
		}
	}
}

// close updates an entry of a session that now shows something else.
func (b *Box) close(e *entry, o *Sample, now time.Time) {
	s := o.Session
	if e.Open {
		e.Open, e.Checked = false, o.At
	}
	// A stop stays unread when its session ends or its limit runs out. Any other
	// change was the user's doing, and so settles the event.
	switch {
	case o.Gone:
		e.Settled = e.Settled || e.Kind.Request()
		b.endWait(e, o.At, now)
	case e.Kind != Limit || s.State != status.Idle:
		e.Settled = true
		b.endWait(e, movedOn(e, o), now)
	}
}

// movedOn dates the end of a wait by the row, which with no daemon may be seen much later.
func movedOn(e *entry, o *Sample) time.Time {
	at := o.Session.Since.Add(-time.Duration(o.Session.RanSeconds) * time.Second)
	if at.After(e.Since) {
		return earlier(at, o.At)
	} else if o.Session.RanSeconds > 0 { // the request came in the middle of that turn
		return earlier(o.Session.Since, o.At)
	}
	return o.At
}
