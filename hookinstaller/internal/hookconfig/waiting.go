package hookconfig

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/hookinstaller/internal/jsonedit"
	"agentlight/hooks"
)

// waitingEntry is the one entry that differs while answers are on: its hook may
// wait for the user, so it has another line and a longer time limit.
type waitingEntry struct {
	Event   string `json:"event"`
	Timeout int    `json:"timeout"`
}

// beside is the path of a key next to an entry's command.
func (f hookFile) beside(key string) string { return strings.TrimSuffix(f.CommandAt, "command") + key }

// mend puts a new line in an entry. Its time limit changes only if it starts or stops waiting.
func (f hookFile) mend(doc *jsonedit.Doc, p place, line string) error {
	err := doc.Replace(p.command, line)
	if err != nil || waits(line) == waits(p.entry.Command) {
		return err
	}
	var limit any = json.RawMessage(gjson.GetBytes(f.Entry, f.beside("timeout")).Raw)
	if waits(line) {
		limit = f.Waits.Timeout
	}
	places := f.places(doc) // the offsets have moved
	handler := places[slices.IndexFunc(places, func(q place) bool { return q.command.Index == p.command.Index })].handler
	if timeout := handler.Member("timeout"); timeout.Exists() {
		return doc.Replace(timeout, limit)
	}
	return doc.Append(handler, "timeout", limit)
}

// Answers reports whether the entries are those for answers being on. known is false if none of them would differ.
func (d Dialect) Answers(entries []Entry) (on, known bool) {
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.Event == d.Install.Waits.Event })
	return i >= 0 && waits(entries[i].Command), i >= 0
}

// SetAnswers rewrites the one entry that follows want.Answers, and no other.
func (d Dialect) SetAnswers(data []byte, want Want) ([]byte, error) {
	f := hookFile{agent: d.Agent, install: d.Install}
	doc, err := f.parse(data)
	if err != nil {
		return nil, err
	}
	err = f.ensure(doc, hooks.Subscription{Event: f.Waits.Event}, d.Fit(want, data), false)
	return doc.Bytes(), err
}
