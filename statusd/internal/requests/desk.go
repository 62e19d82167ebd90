// Package requests holds what agents ask, in the daemon's memory and only while
// they ask it, behind a socket that only the user can open.
package requests

import (
	"net"
	"slices"
	"sync"
	"time"

	"agentlight/hooks"
	"agentlight/internal/paths"
	"agentlight/internal/peer"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd/internal/cards"
)

const (
	// rowLag is how long a note is kept for a row that has yet to show its request.
	rowLag = 5 * time.Second
	// maxSessions bounds the sessions that have requests here, and those that have titles.
	maxSessions = 512
	// maxHeld bounds the bytes of all requests, and those of all replies.
	maxHeld  = 64 * hooks.MaxInput
	maxTitle = 200
)

// Desk is the daemon's end. Its methods are safe for concurrent use.
type Desk struct {
	dirs     paths.Dirs
	settings func() Allowed
	records  hooks.Store
	announce func() // has whoever shows cards ask for them again; it must not block

	mu      sync.Mutex
	allowed Allowed
	held    map[string][]*request // by session
	titles  map[string]string
	replies map[string]*reply
	waiting map[string]string // the episode of each row that waits
}

// request is one open request.
type request struct {
	episode    string
	asked      cards.Asked
	fromSocket bool // asked is the word of the agent's own daemon
	built      cards.Built
	builtAt    time.Time
	// due is set once a row has shown the request, or has had the time to.
	due bool

	route    *route
	attended bool // the agent's daemon has been tried
	claimed  bool // by an answer
}

// NewDesk returns an empty desk, which calls changed whenever it has learnt or forgotten something.
func NewDesk(dirs paths.Dirs, settings func() Allowed, changed func()) *Desk {
	return &Desk{
		dirs: dirs, records: hooks.NewStore(dirs), settings: settings, announce: changed,
		held: map[string][]*request{}, titles: map[string]string{}, replies: map[string]*reply{}, waiting: map[string]string{},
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
			d.waiting[id] = status.RequestOf(change.After.Episode)
		}
		d.review(id)
		d.reviewReply(change.After, id)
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
		r.due = r.due || r.episode == shown
		_, open := requestIn(record, r.episode)
		return !open || r.due && !waits
	})
	if r := d.find(session, shown); r != nil {
		d.attend(r, record)
	}
}

func requestIn(record hooks.Record, episode string) (hooks.Request, bool) {
	dialogs := record.Dialogs()
	i := slices.IndexFunc(dialogs, func(q hooks.Request) bool { return q.Episode() == episode })
	if i < 0 {
		return hooks.Request{}, false
	}
	return dialogs[i], true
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
	d.forgetReplies()
}

// keep takes in a hook's note. If the hook waits on conn for its answer, the function that it returns waits with it.
func (d *Desk) keep(n hooks.Note, conn net.Conn) (attend func()) {
	record, err := d.records.Read(n.Session)
	if err != nil || !mayBeHookOf(record, peer.Of(conn)) {
		return nil
	}
	d.Recheck() // answers may have been turned on just before this request
	d.mu.Lock()
	defer d.mu.Unlock()
	d.keepTitle(n.Session, text.Clean(n.Title, maxTitle))
	if n.Closed != 0 {
		return d.keepReply(n, record, conn)
	}
	opened, open := requestIn(record, n.Episode)
	if !open || len(d.held) >= maxSessions || d.bytesHeld()+len(n.Input) > maxHeld {
		return nil
	}
	defer d.announce()
	asked := askedBy(n, record, opened)
	if r := d.find(n.Session, n.Episode); r != nil {
		// The hooks could not tell two dialogs apart, so neither text can be vouched for.
		if r.route == nil && asked.Input != "" && asked.Input != r.asked.Input {
			r.asked, r.asked.Whole, r.builtAt = asked, false, time.Time{}
		}
		return nil
	}
	r := &request{episode: n.Episode, asked: asked}
	if n.Waits && d.allowed.Answers && (asked.Kind == status.Permission || asked.Kind == status.Question && asked.Whole) {
		r.route = d.hookRoute(conn, n)
	}
	waiting := r.route
	d.held[n.Session] = append(d.held[n.Session], r)
	d.review(n.Session)
	time.AfterFunc(rowLag, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		r.due = true
		d.review(n.Session)
	})
	if waiting == nil {
		return nil
	}
	return func() {
		waiting.listen()
		d.lose(r, waiting)
	}
}

// mayBeHookOf keeps a process in one sandbox from speaking for a session outside it. A
// hook that does not wait has often ended by now, and then nothing can be told of it.
func mayBeHookOf(record hooks.Record, pid int) bool {
	namespace := proc.Namespace(pid)
	return pid == 0 || namespace == proc.UnknownNamespace || record.Namespace == proc.UnknownNamespace || record.In(namespace)
}

func (d *Desk) bytesHeld() (bytes int) {
	for _, held := range d.held {
		for _, r := range held {
			bytes += len(r.asked.Input)
		}
	}
	return bytes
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
		if r.episode == episode {
			return r
		}
	}
	return nil
}

// Title returns what the session's hooks last called it.
func (d *Desk) Title(session string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.titles[session]
}
