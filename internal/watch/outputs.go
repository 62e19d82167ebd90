package watch

import (
	"context"
	"time"
)

// Outputs tells of terminals that were written to, and costs nothing while they are quiet.
// It is for one goroutine, which passes what it takes from C to Taken.
type Outputs struct {
	C       chan string
	awaited map[string]bool
	writes  writes
}

// NewOutputs returns an Outputs that awaits nothing.
func NewOutputs() *Outputs { return &Outputs{C: make(chan string), awaited: map[string]bool{}} }

// Await sends tty on C once, the given time after its next output. It returns false if the system cannot tell.
func (o *Outputs) Await(ctx context.Context, tty string, delay time.Duration) bool {
	o.awaited[tty] = o.awaited[tty] || tty != "" && o.writes.next(tty, func() {
		time.AfterFunc(delay, func() {
			select {
			case o.C <- tty:
			case <-ctx.Done():
			}
		})
	})
	return o.awaited[tty]
}

// Taken lets tty be awaited again.
func (o *Outputs) Taken(tty string) { delete(o.awaited, tty) }

// Close ends all waiting.
func (o *Outputs) Close() { o.writes.close() }
