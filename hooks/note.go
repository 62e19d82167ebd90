package hooks

import (
	"cmp"
	"io"
	"slices"
	"strconv"

	"agentlight/internal/paths"
)

const (
	// MaxInput is how many bytes of a request's input, or of a reply, reach the daemon.
	MaxInput = 1 << 20
	maxTitle = 1 << 10
	// sendBuffer holds the longest note of plain text. A system may grant less.
	sendBuffer = 2 * MaxInput
	maxOffers  = 16 << 10
)

// content is what an event tells a person. It goes to the daemon's memory, and nowhere else.
type content struct {
	detail    jsonValue // all that a request asks for
	summary   jsonValue // in place of that, words that may leave something out
	title     jsonValue // the agent's own, for the session
	offers    jsonValue // what the agent would grant for the rest of the session
	actorName jsonValue
	reply     jsonValue // the last message of a turn
}

// Note is content on its way from a hook to the daemon, as one line of JSON under the key "note".
type Note struct {
	Session string `json:"session"` // agentlight's id
	Episode string `json:"episode"` // empty if it is about no request
	Title   string `json:"title"`
	Input   string `json:"input"` // JSON, which may be cut off
	Whole   bool   `json:"whole"`
	// Folder is where the call runs, Offers the agent's JSON for what it would grant, and Subagent the name of one that asks.
	Folder   string `json:"folder"`
	Offers   string `json:"offers"`
	Subagent string `json:"subagent"`
	// Said is the last message of the turn that closed at Closed.
	Said   string `json:"said"`
	Closed Millis `json:"closed"`
	Waits  bool   `json:"waits"` // the hook stays connected for the answer, or after a turn for the next prompt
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
		n.Whole = ends && e.content.detail != "" && len(input) <= MaxInput
		name := e.content.actorName.Text()
		n.Folder, n.Subagent = e.cwd, name[:min(len(name), maxTitle)]
		if len(e.content.offers) <= maxOffers {
			n.Offers = string(e.content.offers)
		}
	}
	if said := e.content.reply.Text(); e.kind == turnEnd && (said != "" || e.answerable) && e.actor == "" && r.Turn.Closed != 0 {
		n.Said, n.Closed, n.Whole = said[:min(len(said), MaxInput)], r.Turn.Closed, len(said) <= MaxInput
	}
	if n.Title != "" || n.Episode != "" || n.Closed != 0 {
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
	requests := r.Requests
	if e.unordered { // its card must be there if the agent's status shows it open
		requests = slices.Concat(r.Unclaimed, requests)
	}
	for _, q := range slices.Backward(requests) {
		if e.request != "" && q.ID == e.request || e.request == "" && q.Digest == digest && (q.Wording == wording || q.Wording == "" || wording == "") && q.Kind == e.asks && q.Actor == e.actor {
			return q, true
		}
	}
	return Request{}, false
}

func (n Note) encode() []byte {
	line := appendQuoted([]byte(`{"note":{"session":`), n.Session)
	for _, member := range [...][2]string{
		{"episode", n.Episode}, {"title", n.Title}, {"input", n.Input}, {"folder", n.Folder}, {"offers", n.Offers}, {"subagent", n.Subagent}, {"said", n.Said},
	} {
		line = appendQuoted(append(line, `,"`+member[0]+`":`...), member[1])
	}
	line = strconv.AppendInt(append(line, `,"closed":`...), int64(n.Closed), 10)
	line = strconv.AppendBool(append(line, `,"whole":`...), n.Whole)
	line = strconv.AppendBool(append(line, `,"waits":`...), n.Waits)
	line = strconv.AppendBool(append(line, `,"via_plugin":`...), n.ViaPlugin)
	return append(line, "}}\n"...)
}

// tell hands a note to the daemon if that is reading. Otherwise the note is lost.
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
