package screenwatch

import (
	"context"
	"fmt"
	"sync"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/screenrules"
	"agentlight/internal/terminal"
)

// gather is how long a read waits for the others that are due at the same moment.
const gather = 5 * time.Millisecond

// readers sends the reads that are due on one server together, one call at a time.
type readers struct {
	mu     sync.Mutex
	queues map[terminal.Server][]read // a server has a key while its goroutine runs
}

type read struct {
	pane terminal.Pane
	done chan terminal.Reading
}

// read returns when the pane's own ctx ends. The call itself lasts until all ends, since others share it.
func (r *readers) read(all, ctx context.Context, p terminal.Pane) (View, error) {
	done := make(chan terminal.Reading, 1)
	r.mu.Lock()
	queue, served := r.queues[p.Server]
	r.queues[p.Server] = append(queue, read{p, done})
	r.mu.Unlock()
	if !served {
		go r.serve(all, p.Server)
	}
	select {
	case <-ctx.Done():
		return View{}, ctx.Err()
	case got := <-done:
		if got.Err != nil {
			return View{}, advice.With(fmt.Errorf("cannot read %s: %w", p.Label, got.Err), fmt.Sprintf("its row stays as it was until %s answers", p.Host))
		}
		return View{Screen: screenrules.Screen{Text: got.Text, Title: got.Title, Alt: got.Alt}, Entered: got.AtLineStart}, nil
	}
}

func (r *readers) serve(ctx context.Context, server terminal.Server) {
	time.Sleep(gather)
	for batch := r.take(server); len(batch) > 0; batch = r.take(server) {
		panes := make([]terminal.Pane, len(batch))
		for i, one := range batch {
			panes[i] = one.pane
		}
		for i, reading := range terminal.ReadAll(ctx, panes) {
			batch[i].done <- reading
		}
	}
}

func (r *readers) take(server terminal.Server) []read {
	r.mu.Lock()
	defer r.mu.Unlock()
	batch := r.queues[server]
	r.queues[server] = nil
	if len(batch) == 0 {
		delete(r.queues, server)
	}
	return batch
}
