package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/text"
)

// Snapshot is everything that a surface draws, and the document of `status --json`.
type Snapshot struct {
	Version int    `json:"version"`
	Light   Light  `json:"light"`
	State   State  `json:"state"`
	Counts  Counts `json:"counts"`
	// Sessions is in Compare's order. The tray gets only the first ones, so that
	// an event costs the same however many there are; Counts is always whole.
	Sessions   []Session `json:"sessions"`
	Hosts      []Host    `json:"hosts,omitempty"`
	MutedUntil time.Time `json:"muted_until,omitzero"`
	// Problems lists what fails, for as long as it does.
	Problems []Problem `json:"problems,omitempty"`
	// The daemon knows these three while a request or a stop is open or unseen.
	Away         bool `json:"away,omitempty"` // no input for a while, or the screen is locked or blank
	DoNotDisturb bool `json:"do_not_disturb,omitempty"`
	FullScreen   bool `json:"full_screen,omitempty"` // the active window fills its screen
}

// Problem is a source that fails, such as a full disk or a stalled tmux.
type Problem struct {
	Source  string `json:"source"`  // a word or two: "settings", "state folder"
	Message string `json:"message"` // the cause and the fix in one line
	Cause   string `json:"cause"`
	Fix     string `json:"fix,omitempty"`  // empty if there is nothing for the user to do
	Host    string `json:"host,omitempty"` // the remote that says so; empty on this machine
}

// PushSource begins the Source of a push service's problem.
const PushSource = "push to "

// HotkeySource is the Source of a hotkey that cannot be bound.
const HotkeySource = "hotkey"

// PageSource is the Source of a page that cannot have its port.
const PageSource = "page"

// InDoubt reports whether a problem may keep the light from being right.
func (s Snapshot) InDoubt() bool { return slices.ContainsFunc(s.Problems, Problem.doubtsLight) }

// doubtsLight is false for a failed push, hotkey or page, which the light does not depend on.
func (p Problem) doubtsLight() bool {
	return !strings.HasPrefix(p.Source, PushSource) && p.Source != HotkeySource && p.Source != PageSource
}

// Warning words the problem in one line.
func (p Problem) Warning(words Phrases) string {
	cause := text.Clean(p.Cause, 100)
	if !p.doubtsLight() {
		return cause
	}
	return words.Say("problem", "problem", cause)
}

// NewProblem describes the failure of a source in clean, short lines. An error
// gives its fix by means of package advice.
func NewProblem(source string, err error) Problem {
	const longest = 400
	cause, fix := advice.Split(err)
	return Problem{
		Source: text.Clean(source, 80), Message: text.Clean(err.Error(), longest), Cause: text.Clean(cause, longest), Fix: text.Clean(fix, longest),
	}
}

// Host is another machine whose sessions are merged into the list.
type Host struct {
	Name string `json:"name"`
	// Problem says why the host is lost, and is empty while it is connected.
	// A lost host has no sessions.
	Problem string    `json:"problem,omitempty"`
	Since   time.Time `json:"since"`
	// StatesOnly is set for a connected host that has no link, and so no cards, answers or panes.
	StatesOnly bool `json:"states_only,omitempty"`
}

// Counts tallies sessions by what they show. A seen stop counts as idle.
type Counts struct {
	Waiting int `json:"waiting"`
	Limited int `json:"limited"`
	Error   int `json:"error"`
	Working int `json:"working"`
	Done    int `json:"done"`
	Idle    int `json:"idle"`
}

// Total is the number of sessions.
func (c Counts) Total() int { return c.Waiting + c.Limited + c.Error + c.Working + c.Done + c.Idle }

// Stopped is the number of stops that are unseen.
func (c Counts) Stopped() int { return c.Limited + c.Error + c.Done }

// Add counts the session n times; n may be negative.
func (c *Counts) Add(s Session, n int) {
	switch {
	case s.Light == Off:
		c.Idle += n
	case s.Light == Waiting:
		c.Waiting += n
	case s.Light == Working:
		c.Working += n
	case s.State == Limited:
		c.Limited += n
	case s.State == Error:
		c.Error += n
	default:
		c.Done += n
	}
}

// NewSnapshot heads sessions, which are in Compare's order, with their light.
func NewSnapshot(sessions []Session, counts Counts) Snapshot {
	s := Snapshot{Version: 1, Light: Off, State: Idle, Counts: counts, Sessions: sessions}
	if len(sessions) == 0 {
		s.Sessions = []Session{}
	} else if first := sessions[0]; first.Light != Off {
		s.Light, s.State = first.Light, first.State
	}
	return s
}

// ByAttention returns the sessions as a person should go through them: requests,
// unseen stops, work, the rest. Going from tool to tool does not move a row.
func (s Snapshot) ByAttention() []Session {
	order := []Light{Waiting, Stopped, Working, Off}
	return slices.SortedStableFunc(slices.Values(s.Sessions), func(a, b Session) int {
		if a.Light == Working && b.Light == Working {
			return cmp.Or(compareDoubt(a, b), a.Since.Compare(b.Since))
		}
		return slices.Index(order, a.Light) - slices.Index(order, b.Light)
	})
}

// Change is one row before and after. Before is zero for a new row, and After
// for one that left.
type Change struct{ Before, After Session }

// Find returns the one session that name picks: an id, a name, an alias, a
// project or the start of an id, tried in that order.
func (s Snapshot) Find(name string) (Session, error) {
	for _, picks := range []func(Session) bool{
		func(s Session) bool { return s.ID == name },
		func(s Session) bool { return s.Name == name },
		func(s Session) bool { return s.Alias == name },
		func(s Session) bool { return s.Project == name },
		func(s Session) bool { return strings.HasPrefix(s.ID, name) },
	} {
		var found Session
		var ids []string
		for _, session := range s.Sessions {
			if name != "" && picks(session) {
				found, ids = session, append(ids, session.ID)
			}
		}
		if len(ids) == 1 {
			return found, nil
		} else if len(ids) > 1 {
			const shown = 5
			return Session{}, fmt.Errorf("%q fits %d sessions; name one by its id, such as %s",
				name, len(ids), strings.Join(ids[:min(len(ids), shown)], ", "))
		}
	}
	return Session{}, fmt.Errorf("no session is called %q; `agentlight status` lists them", name)
}
