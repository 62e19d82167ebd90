package requests

import (
	"cmp"
	"context"
	"errors"
	"net"
	"sync"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/cards"
)

// reply is the end of a turn. It is kept until the session's next turn begins.
type reply struct {
	closed hooks.Millis       // when that turn did
	bytes  int                // of its last message
	card   func() status.Card // made only if somebody looks
	route  *route             // to a hook that waits for the next prompt
}

func (r *reply) isLastOf(record hooks.Record) bool {
	return record.Turn.Closed == r.closed && !record.Ended
}

// keepReply takes in the note of a turn's end. If its hook waits on conn, the function that it returns waits with it.
func (d *Desk) keepReply(n hooks.Note, record hooks.Record, conn net.Conn) (attend func()) {
	r := &reply{closed: n.Closed, bytes: len(n.Said), card: sync.OnceValue(func() status.Card {
		return cards.Said(status.FormReply, n.Said, n.Whole, status.FromHook)
	})}
	if !r.isLastOf(record) {
		return nil
	}
	bytes := r.bytes
	for _, other := range d.replies {
		bytes += other.bytes
	}
	if len(d.replies) >= maxSessions || bytes > maxHeld {
		d.forgetReplies() // a hidden session never says that it has left
	}
	d.forgetReply(n.Session)
	d.replies[n.Session] = r
	d.announce()
	if !n.Waits {
		return nil
	}
	waiting := d.hookRoute(conn, n)
	r.route = waiting
	return func() {
		waiting.listen()
		d.mu.Lock()
		defer d.mu.Unlock()
		r.route = nil
	}
}

func (d *Desk) forgetReply(session string) {
	if r := d.replies[session]; r != nil && r.route != nil {
		r.route.end()
	}
	delete(d.replies, session)
}

func (d *Desk) forgetReplies() {
	for session := range d.replies {
		d.forgetReply(session)
	}
}

func (d *Desk) reviewReply(row status.Session, session string) {
	if r, kept := d.replies[session]; kept {
		if record, _ := d.records.Read(session); row.ID == "" || !r.isLastOf(record) {
			d.forgetReply(session)
		}
	}
}

// ErrNoRoute means that a prompt cannot go by id, and that nothing was sent.
var ErrNoRoute = errors.New("it takes no prompt by id now")

// TakesPrompt reports whether a session at rest has a route for Prompt.
func (d *Desk) TakesPrompt(session, agent string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	r, kept := d.replies[session]
	return kept && r.route != nil || d.startsTurnsOf(agent)
}

// startsTurnsOf reports whether a prompt may go through the agent's own server. The caller holds the lock.
func (d *Desk) startsTurnsOf(agent string) bool {
	return agentlogs.For(agent).StartTurn != nil && d.allowed.Answers && d.allowed.Sockets
}

// Prompt starts the next turn of a session that is at rest, and returns once the agent has taken the text.
func (d *Desk) Prompt(ctx context.Context, session, prompt string) error {
	record, err := d.records.Read(session)
	if err != nil || record.Turn.Closed == 0 || len(record.Requests) > 0 {
		return ErrNoRoute
	} else if err := InTime(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, takeWait)
	defer cancel()
	d.mu.Lock()
	r, byServer := cmp.Or(d.replies[session], new(reply)), d.startsTurnsOf(record.Agent)
	waiting := r.route
	r.route = nil // nothing is sent twice
	d.mu.Unlock()
	if waiting != nil {
		defer waiting.end()
	}
	switch {
	case waiting != nil && r.isLastOf(record):
		err = waiting.send(ctx, hooks.Answer{Word: hooks.NextPrompt, Message: prompt})
	case byServer:
		if err = agentlogs.For(record.Agent).StartTurn(ctx, record, prompt); err != nil && !errors.Is(err, agentlogs.ErrNotSent) {
			err = status.ErrUnconfirmed
		}
	default:
		return ErrNoRoute
	}
	if errors.Is(err, ErrClosed) || errors.Is(err, agentlogs.ErrNotSent) {
		return ErrNoRoute
	}
	return err
}

// LastReply returns the card of what the session said at the end of its turn, if a hook told of that.
func (d *Desk) LastReply(session string) (card status.Card, known bool) {
	d.mu.Lock()
	r, kept := d.replies[session]
	d.mu.Unlock()
	if !kept || r.bytes == 0 {
		return card, false
	} else if record, _ := d.records.Read(session); !r.isLastOf(record) {
		return card, false
	}
	return r.card(), true
}
