package inbox

import (
	"cmp"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// Private is all that is said under notify.private.
const Private = "An agent needs you"

// Kind is the type of an event.
type Kind string

// The kinds of event.
const (
	Permission Kind = "permission"
	Question   Kind = "question"
	Limit      Kind = "limit"
	Error      Kind = "error"
	Done       Kind = "done"
	Info       Kind = "info"
)

// Request reports whether the agent cannot go on without an answer.
func (k Kind) Request() bool { return k == Permission || k == Question }

// Severity groups kinds for scripts and bars.
func (k Kind) Severity() string {
	switch k {
	case Permission, Question:
		return "needs-you"
	case Limit, Error:
		return "error"
	case Done:
		return "done"
	default:
		return "info"
	}
}

// Words describe an occurrence to a person.
type Words struct {
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	Body  string `json:"body"`
}

// Describe names the agent, the project and what happened.
func Describe(s status.Session) Words {
	kind, verb := classify(s)
	place := s.Name()
	if s.Host != "" {
		place += " on " + s.Host
	}
	detail := ""
	switch {
	case kind == Permission:
		detail = s.Tool
	case kind == Limit && !s.ResetsAt.IsZero():
		detail = "resets " + s.ResetsAt.Local().Format("Mon 15:04")
	case kind == Done && s.RanSeconds > 0:
		detail = "ran " + text.Span(time.Duration(s.RanSeconds)*time.Second)
	}
	if place != "" && detail != "" {
		place += ": "
	}
	return Words{kind, text.Clean(cmp.Or(s.AgentName, s.Agent), 60) + " " + verb, text.Clean(place+detail, 200)}
}

func classify(s status.Session) (kind Kind, verb string) {
	switch {
	case s.State == status.AwaitingInput && s.Kind == status.Permission:
		return Permission, "needs permission"
	case s.State == status.AwaitingInput && s.Kind == status.Question:
		return Question, "has a question"
	case s.State == status.AwaitingInput && s.Kind == status.Auth:
		return Question, "needs you to sign in"
	case s.State == status.AwaitingInput:
		return Question, "needs you"
	case s.State == status.Limited:
		return Limit, "hit a usage limit"
	case s.State == status.Error:
		return Error, "stopped with an error"
	case s.State == status.Done:
		return Done, "finished"
	}
	return Info, "has an update"
}
