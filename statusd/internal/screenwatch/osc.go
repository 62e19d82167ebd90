package screenwatch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/vt"
)

const maxRecords = 256

// oscProgram folds the OSC 7501 reports of whatever leads the terminal into one state.
type oscProgram struct {
	group   int      // the foreground group that spoke
	epoch   int      // counts fresh starts, after which another process may be speaking
	records []record // the least recently changed first

	phase
	started time.Time // of the turn; zero between turns
}

type record struct {
	vt.Report
	since time.Time
}

// phase is a state and its timing. It has no state while there are no records.
type phase struct {
	state status.State
	kind  status.Kind
	since time.Time
	ran   int
}

// report takes a report that came while group led the terminal.
func (p *oscProgram) report(r vt.Report, group int, now time.Time) {
	if group != p.group {
		p.forget()
		p.group = group
	}
	if r.State == vt.Clear {
		p.drop(now, func(old record) bool {
			return r.ID == "" || old.ID == r.ID || strings.HasPrefix(old.ID, r.ID+"/")
		})
		return
	}
	i := slices.IndexFunc(p.records, func(old record) bool { return old.ID == r.ID })
	switch {
	case i >= 0 && p.records[i].State == r.State && p.records[i].Kind == r.Kind:
		p.records[i].App = cmp.Or(r.App, p.records[i].App)
		return
	case i >= 0:
		r.App = cmp.Or(r.App, p.records[i].App)
	case len(p.records) == maxRecords:
		// The program's own record and open requests are the last to go.
		i = max(slices.IndexFunc(p.records, func(old record) bool { return old.ID != "" && old.State != vt.Blocked }), 0)
	}
	if i >= 0 {
		p.records = slices.Delete(p.records, i, i+1)
	}
	p.records = append(p.records, record{r, now})
	p.fold(now)
}

// prompt notes that a shell prompts again, so nothing is at work or waiting.
func (p *oscProgram) prompt(now time.Time) {
	p.drop(now, func(r record) bool { return r.State != vt.Done && r.State != vt.Failed })
}

func (p *oscProgram) drop(now time.Time, gone func(record) bool) {
	p.records = slices.DeleteFunc(p.records, gone)
	if len(p.records) == 0 {
		p.forget()
	} else {
		p.fold(now)
	}
}

func (p *oscProgram) forget() { *p = oscProgram{epoch: p.epoch + 1} }

// app is the program's name for itself, or else a child's.
func (p *oscProgram) app() string {
	name := ""
	for _, r := range p.records {
		if r.App != "" && (name == "" || r.ID == "") {
			name = r.App
		}
	}
	return name
}

// deciding returns the record that the row shows. A child counts while it waits
// or works; how it ended is the program's business.
func (p *oscProgram) deciding() record {
	rank := func(r record) int {
		switch {
		case r.State == vt.Blocked:
			return 0
		case r.State == vt.Working:
			return 1
		case r.ID == "":
			return 2
		}
		return 3 + slices.Index([]vt.State{vt.Failed, vt.Done, vt.Idle}, r.State)
	}
	return slices.MinFunc(p.records, func(a, b record) int { return cmp.Compare(rank(a), rank(b)) })
}

var states = map[vt.State]status.State{
	vt.Blocked: status.AwaitingInput, vt.Working: status.Thinking,
	vt.Done: status.Done, vt.Failed: status.Error, vt.Idle: status.Idle,
}

func (p *oscProgram) fold(now time.Time) {
	r := p.deciding()
	next := phase{state: states[r.State], since: now}
	switch {
	case r.State == vt.Blocked:
		next.kind, next.since = cmp.Or(status.Kind(r.Kind), status.Question), r.since
	case next.state == p.state:
		return
	case r.State == vt.Working:
		p.started = cmp.Or(p.started, now)
	default:
		if !p.started.IsZero() && r.State != vt.Idle {
			next.ran = seconds(now.Sub(p.started))
		}
		p.started = time.Time{}
	}
	p.phase = next
}

func seconds(d time.Duration) int { return int(d.Round(time.Second) / time.Second) }
