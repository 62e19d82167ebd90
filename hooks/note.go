package hooks

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"agentlight/internal/paths"
)

const (
	// MaxInput is how many bytes of a request's input reach the daemon.
	MaxInput = 64 << 10
	maxTitle = 1 << 10
)

// content is what an event tells a person. It goes to the daemon's memory, and nowhere else.
type content struct {
	detail  jsonValue // all that a request asks for
	summary jsonValue // in place of that, words that may leave something out
	title   jsonValue // the agent's own, for the session
}

// Note is content on its way from a hook to the daemon, as one line of JSON under the key "note".
type Note struct {
	Session string `json:"session"` // agentlight's id
	Episode string `json:"episode"` // empty if it only brings a title
	Title   string `json:"title"`
	Input   string `json:"input"` // JSON, which may be cut off
	Whole   bool   `json:"whole"`
	Waits   bool   `json:"waits"` // the hook stays connected for the answer
	// ViaPlugin is set if the hook passes the answer to a plugin. The agent then tells of it by an event.
	ViaPlugin bool `json:"via_plugin"`

	reply *reply
}

// note returns what the daemon should hear of an event that r has taken in. It is zero for nothing.
func (r *Record) note(e event) Note {
	var n Note
	if e.kind != toolStart && e.kind != toolEnd { // these are many, and another event always follows
		n.Title = e.content.title.Text()
		n.Title = n.Title[:min(len(n.Title), maxTitle)]
	}
	if q, ok := r.openedBy(e); ok {
		input := string(cmp.Or(e.content.detail, e.content.summary))
		n.Episode, n.Input = q.Episode(), input[:min(len(input), MaxInput)]
		_, ends := parseJSON(n.Input)
		n.Whole = ends && e.content.detail != ""
	}
	if n.Title != "" || n.Episode != "" {
		n.Session = r.ID()
	}
	return n
}

// openedBy returns the open request that e is about.
func (r *Record) openedBy(e event) (Request, bool) {
	if e.asks == "" || e.kind != ask && e.kind != toolStart {
		return Request{}, false
	}
	digest, wording := r.digest(e), r.wording(e)
	for _, q := range slices.Backward(r.Requests) {
		if e.request != "" && q.ID == e.request || e.request == "" && q.Digest == digest && (q.Wording == wording || q.Wording == "" || wording == "") && q.Kind == e.asks && q.Actor == e.actor {
			return q, true
		}
	}
	return Request{}, false
}

func (n Note) encode() []byte {
	line := appendQuoted([]byte(`{"note":{"session":`), n.Session)
	line = appendQuoted(append(line, `,"episode":`...), n.Episode)
	line = appendQuoted(append(line, `,"title":`...), n.Title)
	line = appendQuoted(append(line, `,"input":`...), n.Input)
	line = strconv.AppendBool(append(line, `,"whole":`...), n.Whole)
	line = strconv.AppendBool(append(line, `,"waits":`...), n.Waits)
	line = strconv.AppendBool(append(line, `,"via_plugin":`...), n.ViaPlugin)
	return append(line, "}}\n"...)
}

// tell hands a note to the daemon if that takes no waiting. Otherwise the note is lost.
// Only a note with a reply is followed by a wait, and only if the daemon then says that it takes answers.
func tell(dirs paths.Dirs, n Note, agent io.Writer) {
	daemon, err := paths.AtSocket(dirs.RequestSocket(), dial)
	if err != nil {
		return
	}
	defer daemon.close()
	n.Waits = n.reply != nil && !daemon.suspended()
	n.ViaPlugin = n.Waits && n.reply.viaPlugin
	if daemon.send(n.encode()) && n.Waits {
		n.reply.await(daemon, agent)
	}
}
