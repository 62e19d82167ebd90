// Package requests holds what agents ask, in the daemon's memory and only while
// they ask it, behind a socket that only the user can open.
package requests

import (
	"context"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"agentlight/hooks"
	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/internal/text"
)

const (
	// rowLag is how long a note is kept for a row that has yet to show its request.
	rowLag = 5 * time.Second
	// maxSessions bounds the sessions that have requests here, and those that have titles.
	maxSessions = 512
	maxTitle    = 200
)

// Desk is the daemon's end. Its methods are safe for concurrent use.
type Desk struct {
	dirs    paths.Dirs
	records hooks.Store
	decide  func(context.Context, Order) error

	mu      sync.Mutex
	allowed Allowed
	held    map[string][]*request // by session
	titles  map[string]string
	waiting map[string]string // the episode of each row that waits
}

// request is one open request.
type request struct {
	detail status.Detail
	// due is set once a row has shown the request, or has had the time to.
	due bool

	kind     status.Kind
	route    *route
	attended bool // the agent's daemon has been tried
	claimed  bool // by an answer
}

// NewDesk returns an empty desk. decide judges the answers that come over the socket, and carries them out.
func NewDesk(dirs paths.Dirs, decide func(context.Context, Order) error) *Desk {
	return &Desk{
		dirs: dirs, records: hooks.NewStore(dirs), decide: decide,
		held: map[string][]*request{}, titles: map[string]string{}, waiting: map[string]string{},
	}
}

// See takes in the changes of the rows, and forgets what they have closed.
func (d *Desk) See(changes []status.Change) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, change := range changes {
		id := change.After.ID
		if id == "" {
			id = change.Before.ID
			delete(d.titles, id)
		}
		delete(d.waiting, id)
		if change.After.State == status.AwaitingInput {
			d.waiting[id] = change.After.Episode
		}
		d.review(id)
	}
}

// review forgets the session's requests that have closed. A row shows only its
// newest request, so the record tells which others are open behind that one.
func (d *Desk) review(session string) {
	if len(d.held[session]) == 0 {
		return
	}
	record, _ := d.records.Read(session) // without one, nothing is open
	shown, waits := d.waiting[session]
	d.forget(session, func(r *request) bool {
		r.due = r.due || r.detail.Episode == shown
		_, open := requestIn(record, r.detail.Episode)
		return !open || r.due && !waits
	})
	if r := d.find(session, shown); r != nil {
		d.attend(r, record)
	}
}

func requestIn(record hooks.Record, episode string) (hooks.Request, bool) {
	i := slices.IndexFunc(record.Requests, func(q hooks.Request) bool { return q.Episode() == episode })
	if i < 0 {
		return hooks.Request{}, false
	}
	return record.Requests[i], true
}

func (d *Desk) forget(session string, closed func(*request) bool) {
	before := len(d.held[session])
	d.held[session] = slices.DeleteFunc(d.held[session], func(r *request) bool {
		over := closed(r)
		if over && !r.claimed { // an answer on its way ends the route itself
			r.endRoute()
		}
		return over
	})
	if len(d.held[session]) == 0 {
		delete(d.held, session)
	} else if len(d.held[session]) < before {
		d.announce()
	}
}

// clear forgets all content.
func (d *Desk) clear() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for session := range d.held {
		d.forget(session, func(*request) bool { return true })
	}
	clear(d.titles)
}

// keep takes in a hook's note. It returns the request, if the hook should wait on conn for its answer.
func (d *Desk) keep(n hooks.Note, conn net.Conn) *request {
	record, err := d.records.Read(n.Session)
	if err != nil {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.keepTitle(n.Session, text.Clean(n.Title, maxTitle))
	asked, open := requestIn(record, n.Episode)
	if !open || len(d.held) >= maxSessions {
		return nil
	}
	defer d.announce()
	agent, _ := hooks.Find(record.Agent)
	detail := describe(agent, asked.Kind, n.Input, n.Whole)
	detail.Session, detail.Episode = n.Session, n.Episode
	if r := d.find(n.Session, n.Episode); r != nil {
		// The hooks could not tell two dialogs apart, so keys might reach either.
		if r.route == nil && detail.Text != "" && detail.Text != r.detail.Text {
			r.detail, r.detail.Whole = detail, false
		}
		return nil
	}
	r := &request{detail: detail, kind: asked.Kind}
	waits := n.Waits && d.allowed.Answers && AnswersTo(r.kind, detail) != nil
	if waits {
		r.route = hookRoute(conn)
	}
	d.held[n.Session] = append(d.held[n.Session], r)
	d.review(n.Session)
	time.AfterFunc(rowLag, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		r.due = true
		d.review(n.Session)
	})
	if !waits {
		return nil
	}
	return r
}

func (d *Desk) keepTitle(session, title string) {
	if title == "" || title == d.titles[session] {
		return
	}
	if len(d.titles) >= maxSessions {
		clear(d.titles) // a hidden session never says that it has left; the live ones say theirs again
	}
	d.titles[session] = title
	d.announce()
}

func (d *Desk) find(session, episode string) *request {
	for _, r := range d.held[session] {
		if r.detail.Episode == episode {
			return r
		}
	}
	return nil
}

// announce has whoever shows details ask for them again.
func (d *Desk) announce() { _ = os.Chtimes(d.dirs.RequestsChanged(), time.Time{}, time.Now()) }

// Held is what a Desk has of one session in one episode.
type Held struct {
	status.Detail
	// Open is set if the desk has the request, and nobody has answered it from here.
	Open bool `json:"open"`
}

// Look returns what the desk has.
func (d *Desk) Look(session, episode string) Held {
	d.mu.Lock()
	defer d.mu.Unlock()
	var h Held
	if r := d.find(session, episode); r != nil {
		h = Held{Detail: r.detail, Open: !r.claimed}
		h.Others = len(d.held[session]) - 1
		if h.Open && r.route != nil && r.route.send != nil {
			h.Route = r.route.name
		}
	}
	h.Title = d.titles[session]
	return h
}
