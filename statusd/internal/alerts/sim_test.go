package alerts

import (
	"fmt"
	"slices"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

// sim drives a Policy on a fake clock, and logs its rulings.
type sim struct {
	Policy
	clock Clock
	World
	rows    map[string]status.Session
	looking string // the session that has the focus
	hung    bool   // nobody answers questions
	asked   []Question
	shown   []Channel // the channels to log
	log     []string
	watch   func([]Ruling)
}

func newSim(shown ...Channel) *sim {
	s := &sim{
		clock: Clock{Wall: time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC)},
		World: World{Settings: config.Defaults(), HasPopIn: slices.Contains(shown, PopIn)},
		rows:  map[string]status.Session{}, shown: shown,
	}
	s.Settings.Notify.RemindAfter = 0
	s.take(s.Observe(s.clock, s.World, nil, true))
	s.wait(uptime)
	return s
}

// uptime is how long the daemon has run when a scenario begins.
const uptime = time.Minute

// restart replaces the policy, as a new daemon does.
func (s *sim) restart() {
	s.Policy, s.clock.Up, s.log = Policy{owed: s.owed}, 0, nil
	var changes []status.Change
	for _, row := range s.rows {
		changes = append(changes, status.Change{After: row})
	}
	s.take(s.Observe(s.clock, s.World, changes, true))
}

func (s *sim) take(rulings []Ruling) {
	if s.watch != nil {
		s.watch(rulings)
	}
	for _, v := range rulings {
		switch {
		case v.Outcome == Ask && s.hung:
			s.asked = append(s.asked, v.Question)
		case v.Outcome == Ask:
			s.take(s.Answer(s.clock, v.Question, v.Session.ID == s.looking))
		case slices.Contains(s.shown, v.Channel):
			s.log = append(s.log, line(s.clock.Up-uptime, v.Session.ID, v.Outcome, v.Why))
		}
	}
}

func line(at time.Duration, id string, outcome Outcome, why string) string {
	return fmt.Sprintf("%v %s %s: %s", at, id, outcome, why)
}

// wait lets time pass, waking the policy only when it asks to be woken.
func (s *sim) wait(d time.Duration) {
	end := s.clock.Up + d
	for s.clock.Up < end {
		due, pending := s.Next()
		if !pending || due > end {
			s.clock = Clock{s.clock.Wall.Add(end - s.clock.Up), end}
			return
		}
		due = max(due, s.clock.Up)
		s.clock = Clock{s.clock.Wall.Add(due - s.clock.Up), due}
		s.take(s.Tick(s.clock))
	}
}

type edit = func(*status.Session)

// enter puts a session into a state, with a new episode if that has one.
func (s *sim) enter(id string, state status.State, edits ...edit) {
	s.edit(id, append([]edit{func(row *status.Session) {
		row.State, row.Light, row.Since, row.Source, row.Episode = state, state.Light(), s.clock.Wall, status.FromHook, ""
		if row.Light == status.Waiting || row.Light == status.Stopped {
			row.Episode = fmt.Sprint(state, s.clock.Up)
		}
	}}, edits...)...)
}

func (s *sim) edit(id string, edits ...edit) {
	before := s.rows[id]
	row := before
	row.ID = id
	for _, e := range edits {
		e(&row)
	}
	s.rows[id] = row
	s.take(s.Observe(s.clock, s.World, []status.Change{{Before: before, After: row}}, false))
}

func (s *sim) end(id string) {
	before := s.rows[id]
	delete(s.rows, id)
	s.take(s.Observe(s.clock, s.World, []status.Change{{Before: before}}, false))
}

func (s *sim) look(id string) { s.edit(id, func(row *status.Session) { row.LookedAt = s.clock.Wall }) }

// publish sends an update in which only the world changed.
func (s *sim) publish() { s.take(s.Observe(s.clock, s.World, nil, false)) }

func ran(seconds int) edit { return func(row *status.Session) { row.RanSeconds = seconds } }

func from(source status.Source) edit { return func(row *status.Session) { row.Source = source } }

func named(episode string) edit { return func(row *status.Session) { row.Episode = episode } }

func on(host string) edit { return func(row *status.Session) { row.Host = host } }

func older(by time.Duration) edit {
	return func(row *status.Session) { row.Since = row.Since.Add(-by) }
}
