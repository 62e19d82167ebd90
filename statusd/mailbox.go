package statusd

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"agentlight/internal/status"
	"agentlight/internal/watch"
)

// foldPast is the number of waiting changes past which those of one row become one.
const foldPast = 4096

// mailbox passes Updates to one part without ever blocking the sender.
type mailbox struct {
	mu      sync.Mutex
	waiting []Update // the first Update on its own, and all later ones merged
	folded  int      // how many changes were left by the last fold
	last    Update
	ready   chan struct{}
}

func newMailbox() *mailbox { return &mailbox{ready: make(chan struct{}, 1)} }

func (m *mailbox) put(u Update) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.last, m.last.Changes = u, nil
	// The slice is shared with the other mailboxes: never append in place.
	u.Changes = u.Changes[:len(u.Changes):len(u.Changes)]
	if n := len(m.waiting); n > 0 && !m.waiting[n-1].First {
		u.Changes = append(m.waiting[n-1].Changes, u.Changes...)
		if len(u.Changes) > foldPast+2*m.folded {
			u.Changes = fold(u.Changes)
			m.folded = len(u.Changes)
		}
		m.waiting = m.waiting[:n-1]
	}
	m.waiting = append(m.waiting, u)
	watch.Wake(m.ready)
}

// rewind makes the next Update a first one, for a part that starts again.
func (m *mailbox) rewind() {
	m.mu.Lock()
	defer m.mu.Unlock()
	u := m.last
	u.First = true
	for _, session := range u.Sessions {
		u.Changes = append(u.Changes, status.Change{After: session})
	}
	m.waiting = []Update{u}
	watch.Wake(m.ready)
}

func (m *mailbox) take() []Update {
	m.mu.Lock()
	defer m.mu.Unlock()
	waiting := m.waiting
	m.waiting, m.folded = nil, 0
	return waiting
}

// deliver returns a channel of the Updates, which is closed when ctx ends.
func (m *mailbox) deliver(ctx context.Context) <-chan Update {
	updates := make(chan Update)
	go func() {
		defer close(updates)
		for {
			select {
			case <-ctx.Done():
				return
			case <-m.ready:
			}
			for _, u := range m.take() {
				select {
				case <-ctx.Done():
					return
				case updates <- u:
				}
			}
		}
	}()
	return updates
}

// fold leaves one change for each row, and none for a row that came and went.
func fold(changes []status.Change) []status.Change {
	var folded []status.Change
	places := map[string]int{}
	for _, change := range changes {
		id := cmp.Or(change.After.ID, change.Before.ID)
		if i, ok := places[id]; ok {
			folded[i].After = change.After
		} else {
			places[id] = len(folded)
			folded = append(folded, change)
		}
	}
	return slices.DeleteFunc(folded, func(c status.Change) bool { return c.Before.ID == "" && c.After.ID == "" })
}
