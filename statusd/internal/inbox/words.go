package inbox

import (
	"cmp"
	"sync"

	"agentlight/assets"
	"agentlight/internal/i18n"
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

// Words describe an episode to a person.
type Words struct {
	Kind   Kind   `json:"kind"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	Detail string `json:"detail,omitempty"` // the end of Body
}

// Describe names the agent, the project and what happened. These words are pushed
// to other machines, so they have the project, not the name, which may hold a branch.
func Describe(s status.Session) Words {
	kind := kindOf(s)
	place := cmp.Or(s.Alias, s.Project)
	if s.Host != "" {
		place += " on " + s.Host
	}
	detail := english().Detail(s, s.Since)
	if kind == Limit && !s.ResetsAt.IsZero() {
		detail = "resets " + s.ResetsAt.Local().Format("Mon 15:04")
	}
	if place != "" && detail != "" {
		place += ": "
	}
	return Words{kind, english().Event(s, text.Clean(cmp.Or(s.AgentName, s.Agent), 60)), text.Clean(place+detail, 200), detail}
}

// english is the language of what is stored or sent, which scripts read.
var english = sync.OnceValue(func() i18n.Catalogue { return i18n.For(assets.Words) })

func kindOf(s status.Session) Kind {
	switch s.State {
	case status.AwaitingInput:
		if s.Kind == status.Permission {
			return Permission
		}
		return Question
	case status.Limited:
		return Limit
	case status.Error:
		return Error
	case status.Done:
		return Done
	}
	return Info
}
