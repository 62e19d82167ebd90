package status

import "strings"

// Card shows what one session asks. It is content: show it where the user has asked
// for it, and never store, log or send it. Its texts hold no control character but the line feed and the tab.
type Card struct {
	Session string `json:"session"`
	// Episode names the request that is shown, and RowEpisode is the row's. They differ
	// where several requests are open and the agent's dialog shows another than the newest.
	Episode    string `json:"episode,omitempty"`
	RowEpisode string `json:"row_episode,omitempty"`
	Kind       Kind   `json:"kind,omitempty"`
	Tool       string `json:"tool,omitempty"`
	Title      string `json:"title,omitempty"`
	Form       Form   `json:"form,omitempty"`
	// Facts stand above the body, and Lines are the body. A card of FormQuestion also has its Questions, for a surface that offers them.
	Facts     []Fact         `json:"facts,omitempty"`
	Lines     []CardLine     `json:"lines,omitempty"`
	Questions []CardQuestion `json:"questions,omitempty"`
	// Text is the facts and the lines in plain text.
	Text   string `json:"text,omitempty"`
	Source Source `json:"source,omitempty"`
	// Whole is set if the card shows the request and all of it.
	Whole bool `json:"whole"`
	// Dialog is the agent's live dialog for the request in Text, while an answer would go there by keys.
	Dialog string `json:"dialog,omitempty"`
	// Line stands for the card in a row: the request's or the reply's first line, or the line of the screen that shows the state.
	Line string `json:"line,omitempty"`
	// Options are the labels of a question that takes exactly one of them.
	Options []string `json:"options,omitempty"`
	// Others counts the session's other open requests.
	Others int `json:"others,omitempty"`
	// Route is how this caller's answer would reach the agent, and Answers those of one word that it takes:
	// Allow, AllowSession, Deny, or an option's number from 1. Without a route, NoRoute says why.
	Route   Route    `json:"route,omitempty"`
	Answers []string `json:"answers,omitempty"`
	NoRoute string   `json:"no_route,omitempty"`
	// Lack is NoRoute in a word, for a surface that has its own phrases.
	Lack Lack `json:"lack,omitempty"`
	// Grants says what AllowSession would grant.
	Grants []Fact `json:"grants,omitempty"`
	// TakesChoices is set if the Questions can be answered in full, and TakesMessage if Deny can bring a reason.
	TakesChoices bool `json:"takes_choices,omitempty"`
	TakesMessage bool `json:"takes_message,omitempty"`
	// Whereabouts is all that a card of that scope holds.
	Whereabouts *Whereabouts `json:"whereabouts,omitempty"`

	// Digest changes with anything that a person would judge. An answer brings it back.
	Digest string `json:"digest,omitempty"`
}

// IsOf reports whether the card is about the session as it is now.
func (c Card) IsOf(s Session) bool { return c.Session == s.ID && c.RowEpisode == s.Episode }

// WithBody returns the card with its facts and lines, and with the Text that they make.
func (c Card) WithBody(facts []Fact, lines []CardLine) Card {
	rows := make([]string, 0, len(facts)+len(lines))
	for _, fact := range facts {
		rows = append(rows, fact.String())
	}
	for _, line := range lines {
		rows = append(rows, line.String())
	}
	c.Facts, c.Lines, c.Text = facts, lines, strings.Join(rows, "\n")
	return c
}

// Lack is the kind of reason why a card has no route.
type Lack string

// The lacks.
const (
	LackAnswersOff Lack = "answers-off"
	LackTerminal   Lack = "terminal" // its terminal cannot be reached, and one such as tmux could
	LackDialog     Lack = "dialog"   // its dialog cannot be answered safely now
)

// Route is a way for an answer to reach an agent.
type Route string

// The routes.
const (
	ByHook   Route = "hook"   // one that waits beside the agent's dialog
	BySocket Route = "socket" // of the agent's own daemon
	ByKeys   Route = "keys"   // typed into its pane
)

// CardQuery asks for a session's card.
type CardQuery struct {
	Session string `json:"session"`
	// Episode is the row's as the caller saw it, so that the card is of no earlier moment.
	Episode string `json:"episode,omitempty"`
	Scope   Scope  `json:"scope,omitempty"`
}

// Scope says when a card shows the session's pane.
type Scope string

// The scopes.
const (
	Asked       Scope = ""        // only for a request of which nothing better is known
	ToAnswer    Scope = "answer"  // as Asked; the card of a session at rest also says if no reply can reach it
	AskedOrPane Scope = "or-pane" // also for a session that asks nothing
	PaneOnly    Scope = "pane"    // always, and all of it
	Whereabout  Scope = "where"   // never; the card says which ssh logins show it
)

// Query asks for the card of the session as it is seen.
func (s Session) Query(scope Scope) CardQuery { return CardQuery{s.ID, s.Episode, scope} }

// dialogMark joins the episode of a hook's request to that of a later dialog.
const dialogMark = "-dialog-"

// LaterDialog names the episode of a row whose newest request is still open while the agent's dialog has moved on.
func LaterDialog(request, dialog string) string { return request + dialogMark + dialog }

// RequestOf returns the request's own episode, from one that LaterDialog may have made.
func RequestOf(episode string) string {
	request, _, _ := strings.Cut(episode, dialogMark)
	return request
}
