package wrapper

import (
	"errors"
	"io"
	"sync"
	"time"
)

// Terminal is the running command's terminal.
type Terminal struct {
	child      int
	input      io.Writer
	foreground func() int
	hangUp     func()

	// turn is held while writing, so that pieces of input never interleave.
	turn chan struct{}

	mu      sync.Mutex
	replies []byte
}

// maxReplies bounds what is kept for a program that asks and never reads.
const maxReplies = 64 << 10

var errNotReading = errors.New("the program is not reading its input; some of the text may still arrive")

func newTerminal(child int, input io.Writer, foreground func() int, hangUp func()) *Terminal {
	return &Terminal{child: child, input: input, foreground: foreground, hangUp: hangUp, turn: make(chan struct{}, 1)}
}

// Child is the command's pid.
func (t *Terminal) Child() int { return t.child }

// Foreground is the process group that leads the terminal. On Windows, which
// has none, it is the command's pid.
func (t *Terminal) Foreground() int { return t.foreground() }

// HangUp ends the command as closing its window would.
func (t *Terminal) HangUp() { t.hangUp() }

// Reply answers a query in the command's output, without blocking. The answer
// arrives before any later input: programs take the reply to a later query as
// proof that the earlier one will get none.
func (t *Terminal) Reply(answer string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.replies) == 0 {
		go t.send(nil)
	}
	if len(t.replies) < maxReplies {
		t.replies = append(t.replies, answer...)
	}
}

// Type hands data to the command in one piece, as if it were typed.
func (t *Terminal) Type(data []byte, deadline time.Time) error {
	late := time.NewTimer(time.Until(deadline))
	defer late.Stop()
	select {
	case t.turn <- struct{}{}:
	case <-late.C:
		return errNotReading
	}
	// A write that has begun is left to finish: half a paste would swallow what the user types next.
	result := make(chan error, 1)
	go func() { result <- t.writeInTurn(data) }()
	select {
	case err := <-result:
		return err
	case <-late.C:
		return errNotReading
	}
}

// send waits for as long as the command takes to read, as a keyboard does.
func (t *Terminal) send(data []byte) {
	t.turn <- struct{}{}
	_ = t.writeInTurn(data) // it fails only once the command's terminal is closed
}

func (t *Terminal) writeInTurn(data []byte) error {
	defer func() { <-t.turn }()
	t.mu.Lock()
	if len(t.replies) > 0 {
		data, t.replies = append(t.replies, data...), nil
	}
	t.mu.Unlock()
	if len(data) == 0 {
		return nil
	}
	_, err := t.input.Write(data)
	return err
}
