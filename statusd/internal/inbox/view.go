package inbox

import (
	"slices"
	"time"

	"agentlight/internal/status"
)

const maxListed = 60

// View is the document of `inbox --json` and of inbox-snapshot.json.
type View struct {
	Version  int       `json:"version"`
	Updated  time.Time `json:"updated"`
	Unread   int       `json:"unread"`
	NeedsYou int       `json:"needs_you"` // the unread requests
	Events   []Event   `json:"events"`    // newest first
}

// Event is one request or stop, as shown.
type Event struct {
	ID         string          `json:"id"`
	Time       time.Time       `json:"time"`
	Session    string          `json:"session"`
	Agent      string          `json:"agent"`
	Name       string          `json:"name,omitempty"`
	Branch     string          `json:"branch,omitempty"`
	Project    string          `json:"project"`
	Host       string          `json:"host,omitempty"`
	Kind       string          `json:"kind"`     // permission, question, limit, error, done or info
	Severity   string          `json:"severity"` // needs-you, error, done or info
	Title      string          `json:"title"`
	Body       string          `json:"body"`
	Detail     string          `json:"detail,omitempty"`
	Sources    []status.Source `json:"sources"`
	Confidence string          `json:"confidence"` // high, medium or low
	Status     string          `json:"status"`     // unread or read
	Count      int             `json:"count"`      // how many sources told of it
}

// Unread reports whether the event still wants attention.
func (e Event) Unread() bool { return e.Status == "unread" }

// Who leads the event's line: the session's name, branch and host. An event that
// is private, or was stored without a name, has only its body to offer.
func (e Event) Who() string {
	if e.Name == "" {
		return e.Body
	}
	return status.Line(e.Name, status.Beside(e.Name, e.Branch), status.Beside(e.Name, e.Host))
}

// What follows Who: the agent, and what happened.
func (e Event) What() string { return status.Line(e.Title, e.Detail) }

// View lists the newest 60 unread events, or with all set every one that is kept.
func (b *Box) View(all, private bool) View {
	v := View{Version: 1, Updated: b.Updated.UTC().Truncate(time.Second), Events: []Event{}}
	for _, e := range slices.Backward(b.Entries) {
		if e.unread() {
			v.Unread++
			if e.Kind.Request() {
				v.NeedsYou++
			}
		}
		if e.unread() || all && !e.Cleared {
			v.Events = append(v.Events, e.event(private))
		}
	}
	slices.SortStableFunc(v.Events, func(a, b Event) int { return b.Time.Compare(a.Time) })
	if !all {
		v.Events = v.Events[:min(len(v.Events), maxListed)]
	}
	return v
}

func (e *entry) event(private bool) Event {
	event := Event{
		ID: e.name(), Time: e.Since.UTC().Truncate(time.Second), Session: e.Session,
		Agent: e.Agent, Project: e.Project, Host: e.Host,
		Kind: string(e.Kind), Severity: e.Kind.Severity(), Title: e.Title, Body: e.Body,
		Sources: e.Sources, Confidence: confidence(e.Sources), Status: "read", Count: len(e.Sources),
	}
	if e.unread() {
		event.Status = "unread"
	}
	if private {
		event.Body = Private
	} else {
		event.Name, event.Branch, event.Detail = e.Name, e.Branch, e.Detail
	}
	return event
}

// confidence is high if the agent itself reported the event, or when two sources agree.
func confidence(sources []status.Source) string {
	if len(sources) != 1 {
		return "high"
	}
	switch sources[0] {
	case status.FromScreen, status.FromShell:
		return "medium"
	case status.FromPrompt, status.FromProcess:
		return "low"
	default:
		return "high"
	}
}
