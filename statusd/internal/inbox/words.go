package inbox

import (
	"sync"

	"agentlight/assets"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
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

// Describe names the agent, the project and what happened.
func Describe(s status.Session) Words {
	title, body, detail := s.Message(english())
	return Words{kindOf(s), title, body, detail}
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
