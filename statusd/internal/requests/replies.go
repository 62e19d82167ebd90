package requests

import (
	"sync"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/statusd/internal/cards"
)

// reply is the last message of a turn. It is kept until the session's next turn begins.
type reply struct {
	closed hooks.Millis // when that turn did
	bytes  int
	card   func() status.Card // made only if somebody looks
}

func (r reply) isLastOf(record hooks.Record) bool {
	return record.Turn.Closed == r.closed && !record.Ended
}

func (d *Desk) keepReply(n hooks.Note, record hooks.Record) {
	r := reply{n.Closed, len(n.Said), sync.OnceValue(func() status.Card { return cards.Said(status.FormReply, n.Said, n.Whole, status.FromHook) })}
	if n.Said == "" || !r.isLastOf(record) {
		return
	}
	bytes := r.bytes
	for _, other := range d.replies {
		bytes += other.bytes
	}
	if len(d.replies) >= maxSessions || bytes > maxHeld {
		clear(d.replies) // a hidden session never says that it has left
	}
	d.replies[n.Session] = r
	d.announce()
}

func (d *Desk) reviewReply(row status.Session, session string) {
	if r, kept := d.replies[session]; kept {
		if record, _ := d.records.Read(session); row.ID == "" || !r.isLastOf(record) {
			delete(d.replies, session)
		}
	}
}

// LastReply returns the card of what the session said at the end of its turn, if a hook told of that.
func (d *Desk) LastReply(session string) (card status.Card, known bool) {
	d.mu.Lock()
	r, kept := d.replies[session]
	d.mu.Unlock()
	if !kept {
		return card, false
	} else if record, _ := d.records.Read(session); !r.isLastOf(record) {
		return card, false
	}
	return r.card(), true
}
