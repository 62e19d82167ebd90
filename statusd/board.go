package statusd

import (
	"context"
	"maps"
	"slices"
	"sync"

	"agentlight/internal/status"
	"agentlight/internal/watch"
)

// board keeps the latest state for any number of watchers. An update costs the
// same however many rows there are: only a watcher has them put in order.
type board struct {
	mu       sync.Mutex
	head     status.News // without its sessions; its Version is 0 before the first update
	rows     map[string]status.Session
	watchers map[chan struct{}]bool
}

func (b *board) take(u Update) {
	b.change(func() {
		if u.First {
			b.rows = map[string]status.Session{}
		}
		for _, change := range u.Changes {
			delete(b.rows, change.Before.ID)
			if change.After.ID != "" {
				b.rows[change.After.ID] = change.After
			}
		}
		b.head.Snapshot, b.head.Sessions = u.Snapshot, nil
	})
}

func (b *board) cardsChanged() { b.change(func() { b.head.CardChanges++ }) }

func (b *board) change(edit func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edit()
	for watcher := range b.watchers {
		watch.Wake(watcher)
	}
}

func (b *board) row(id string) (status.Session, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	row, known := b.rows[id]
	return row, known
}

func (b *board) news() status.News {
	b.mu.Lock()
	news := b.head
	news.Sessions = slices.AppendSeq([]status.Session{}, maps.Values(b.rows))
	b.mu.Unlock()
	slices.SortFunc(news.Sessions, status.Compare)
	return news
}

// watch calls show with the state now and after each change. A slow show skips the states in between.
func (b *board) watch(ctx context.Context, show func(status.News)) {
	changed := make(chan struct{}, 1)
	b.mu.Lock()
	if b.watchers == nil {
		b.watchers = map[chan struct{}]bool{}
	}
	b.watchers[changed] = true
	b.mu.Unlock()
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.watchers, changed)
	}()
	for {
		if news := b.news(); news.Version != 0 {
			show(news)
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
	}
}
