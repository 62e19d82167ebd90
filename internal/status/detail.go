package status

// Detail is what a session asks and what its agent calls it. It is content: show
// it where the user has asked for it, and never store, log or send it. Its texts
// hold no control character but the line feed.
type Detail struct {
	Session string `json:"session"`
	Episode string `json:"episode,omitempty"`
	Title   string `json:"title,omitempty"`
	// Text is the open request if Source is FromHook or FromSocket, and the end of the pane if it is FromScreen.
	Text   string `json:"text,omitempty"`
	Source Source `json:"source,omitempty"`
	// Whole is set if Text is the request and all of it.
	Whole bool `json:"whole"`
	// Options are the labels of a question that takes exactly one of them.
	Options []string `json:"options,omitempty"`
	// Others counts the session's other open requests. The agent's dialog may show one of those.
	Others int `json:"others,omitempty"`
	// Route is how an answer would reach the agent, and Answers those that it
	// takes: Allow, Deny, or an option's number from 1. Both are empty if there is no way.
	Route   Route    `json:"route,omitempty"`
	Answers []string `json:"answers,omitempty"`
}

// The answers to a request for permission. Each is about one call.
const (
	Allow = "allow"
	Deny  = "deny"
)

// Route is a way for an answer to reach an agent.
type Route string

// The routes.
const (
	ByHook   Route = "hook"   // one that waits beside the agent's dialog
	BySocket Route = "socket" // of the agent's own daemon
	ByKeys   Route = "keys"   // typed into its pane
)

// IsOf reports whether d is about the session as it is now.
func (d Detail) IsOf(s Session) bool { return d.Session == s.ID && d.Episode == s.Episode }
