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
}

// IsOf reports whether d is about the session as it is now.
func (d Detail) IsOf(s Session) bool { return d.Session == s.ID && d.Episode == s.Episode }
