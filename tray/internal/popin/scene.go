package popin

import (
	"slices"

	"agentlight/internal/config"
	"agentlight/internal/status"
)

// Scene is all that the child knows. It gets a whole one, as a line of JSON, for each change.
type Scene struct {
	Light     config.Light
	Popin     config.Popin
	Language  string
	FontIndex string // a folder for the index of the system's fonts
	Snapshot  status.Snapshot
	// Cards are by session. They are there only if Detailed is set, and once the list has opened.
	Cards    map[string]status.Card
	Detailed bool
	Page     bool // it is on and takes answers, so it is the place to type
	Meters   []Meter
	Outcome  Outcome          // of the last answer
	Subjects []status.Session // what the pill announces, most urgent first
	Cue      int              // goes up for each call to appear
	List     bool             // the last cue asked for the list
	Keyboard bool             // the user asked for it, and so it takes the keyboard
	Offer    string           // the last cue asked for a pill with these words, which a click accepts
}

// Outcome is what became of an answer.
type Outcome struct {
	Count   int // goes up with each
	Session string
	Answer  string // empty if it failed
}

func (s Scene) find(id string) (status.Session, bool) {
	for _, session := range slices.Concat(s.Snapshot.Sessions, s.Subjects) {
		if session.ID == id {
			return session, true
		}
	}
	return status.Session{}, false
}

// head names the session under the list's head, which lies where the pill was.
// The head counts the requests first, so a request wins over what the pill said.
func (s Scene) head() string {
	for _, session := range slices.Concat(s.Subjects, s.Snapshot.Sessions) {
		if session.Light == status.Waiting {
			return session.ID
		}
	}
	if s.List || len(s.Subjects) == 0 {
		return ""
	}
	return s.Subjects[0].ID
}

// ended is the state of a row that only keeps the place of a session which is gone.
const ended status.State = "ended"

// holdRows brings rows up to date without moving any, for a list under the
// pointer. New sessions come last.
func (s Scene) holdRows(rows []Entry) []Entry {
	rows, fresh := slices.Clone(rows), s.Snapshot.ByAttention()
	for i, row := range rows {
		if at := slices.IndexFunc(fresh, func(f status.Session) bool { return f.ID == row.ID }); at >= 0 {
			rows[i].Session = fresh[at]
			fresh = slices.Delete(fresh, at, at+1)
		} else {
			rows[i].State, rows[i].Light = ended, status.Off
		}
	}
	for _, session := range fresh {
		rows = append(rows, Entry{Session: session})
	}
	for i, row := range rows {
		rows[i].Card, rows[i].Outcome = s.Cards[row.ID], ""
		if !rows[i].Card.IsOf(row.Session) {
			rows[i].Card = status.Card{Title: rows[i].Card.Title}
		}
	}
	return rows
}

// Listed returns the sessions that a list may have rows for. A row that keeps its
// place under the pointer can be further down in the order than the list is long.
func Listed(snapshot status.Snapshot) []status.Session {
	return snapshot.ByAttention()[:min(len(snapshot.Sessions), 2*maxRows)]
}
