package inbox

import (
	"slices"
	"time"

	"agentlight/internal/status"
)

// Sight is one row as it was at some moment.
type Sight struct {
	Session status.Session
	Gone    bool // the row left the list
	At      time.Time
}

// Sights returns the changes that can matter to the inbox. A heartbeat does not.
func Sights(changes []status.Change, at time.Time) []Sight {
	var sights []Sight
	for _, c := range changes {
		switch before, after := c.Before, c.After; {
		case after.ID == "":
			sights = append(sights, Sight{before, true, at})
		case EpisodesIn(before), EpisodesIn(after),
			before.Light != after.Light, !before.LookedAt.Equal(after.LookedAt), !before.NoticedAt.Equal(after.NoticedAt):
			sights = append(sights, Sight{after, false, at})
		}
	}
	return sights
}

// Reconcile takes in the whole list of sessions as it is now.
func (b *Box) Reconcile(sessions []status.Session, now time.Time) {
	sights := make([]Sight, 0, len(sessions))
	listed := make(map[string]bool, len(sessions))
	for _, s := range sessions {
		sights, listed[s.ID] = append(sights, Sight{s, false, now}), true
	}
	slices.SortStableFunc(sights, func(a, b Sight) int { return a.Session.Since.Compare(b.Session.Since) })
	for _, e := range b.Entries {
		if (e.Open || e.waiting()) && !listed[e.Session] {
			sights = append(sights, Sight{status.Session{ID: e.Session}, true, now})
		}
	}
	b.Observe(sights, now)
}

// Observe takes in rows, in order. Seeing a row twice changes nothing.
func (b *Box) Observe(sights []Sight, now time.Time) {
	if b.Floor.After(now) { // the clock was set back
		b.Floor = time.Time{}
	}
	for i := range sights {
		sight := &sights[i]
		b.observe(sight, EpisodesIn(sight.Session), now)
		b.observe(notice(*sight), !sight.Session.NoticedAt.IsZero(), now)
	}
}

// noticed stands for the state of an agent's notification of an unknown kind.
// Such events run beside a session's requests and stops, and end none of them.
const noticed status.State = "noticed"

func notice(sight Sight) *Sight {
	s := &sight.Session
	s.State, s.Since, s.Episode, s.Source, s.Sources = noticed, s.NoticedAt, "", status.FromHook, nil
	return &sight
}

// observe updates a session's notices, or else its other events. shows says whether the row tells of one.
func (b *Box) observe(sight *Sight, shows bool, now time.Time) {
	s := &sight.Session
	shows = shows && !sight.Gone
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
		case sight.At.Before(e.Checked) && !e.Checked.After(now): // another process has seen something later
		case e == current:
			e.show(sight)
		default:
			b.close(e, sight, now)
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

// show updates the entry from a row that tells of it.
func (e *entry) show(sight *Sight) {
	s := sight.Session
	if !e.Open {
		e.Open, e.Settled, e.Checked = true, false, sight.At
	}
	if e.Join(s); e.Cleared {
		return
	}
	e.Agent, e.Project, e.Host = s.Agent, s.Project, s.Host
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
func (b *Box) close(e *entry, sight *Sight, now time.Time) {
	s := sight.Session
	if e.Open {
		e.Open, e.Checked = false, sight.At
	}
	// A stop is still news when its session has ended, or its limit has run out.
	// Anything else that follows one takes a person.
	switch {
	case sight.Gone:
		e.Settled = e.Settled || e.Kind.Request()
		b.endWait(e, sight.At, now)
	case e.Kind != Limit || s.State != status.Idle:
		e.Settled = true
		b.endWait(e, movedOn(e, sight), now)
	}
}

// movedOn dates the end of a wait by the row, which with no daemon may be seen much later.
func movedOn(e *entry, sight *Sight) time.Time {
	at := sight.Session.Since.Add(-time.Duration(sight.Session.RanSeconds) * time.Second)
	if at.After(e.Since) {
		return earlier(at, sight.At)
	} else if sight.Session.RanSeconds > 0 { // the request came in the middle of that turn
		return earlier(sight.Session.Since, sight.At)
	}
	return sight.At
}
