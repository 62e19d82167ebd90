package watch

import (
	"context"
	"time"
)

// Terminals tells of output to terminals, or of input from them, and costs nothing while they are quiet.
// It is for one goroutine, which passes what it takes from C to Taken.
type Terminals struct {
	C       chan string
	awaited map[string]bool
	uses    uses
}

// NewOutputs returns a Terminals for output that awaits nothing yet.
func NewOutputs() *Terminals { return &Terminals{C: make(chan string), awaited: map[string]bool{}} }

// NewInputs is NewOutputs for input, which it hears of when the terminal's program reads it.
func NewInputs() *Terminals {
	t := NewOutputs()
	t.uses.input = true
	return t
}

// Await sends tty on C once, the given time after its next use. It returns false if the system cannot tell.
func (t *Terminals) Await(ctx context.Context, tty string, delay time.Duration) bool {
	t.awaited[tty] = t.awaited[tty] || tty != "" && t.uses.next(tty, func() {
		time.AfterFunc(delay, func() {
			select {
			case t.C <- tty:
			case <-ctx.Done():
			}
		})
	})
	return t.awaited[tty]
}

// Taken lets tty be awaited again.
func (t *Terminals) Taken(tty string) { delete(t.awaited, tty) }

// Close ends all waiting.
func (t *Terminals) Close() { t.uses.close() }
