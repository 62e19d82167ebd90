package terminal

import (
	"context"
	"crypto/rand"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"agentlight/internal/desktop/window"
	"agentlight/internal/retry"
)

// Where nothing else ties a terminal to a window, a jump gives the terminal a title
// of its own for a moment, a mark, and sees which window shows it.

// markPatience is how long a title may take to reach the desktop.
const markPatience = 2 * time.Second

func newMark() string { return "agentlight " + rand.Text()[:6] }

// A sighter waits for the window whose title holds the mark.
type sighter func(mark string, patience time.Duration) (window.Window, bool)

func sighterOn(ctx context.Context, d window.Manager, q window.Query) sighter {
	return func(mark string, patience time.Duration) (window.Window, bool) {
		for end := time.Now().Add(patience); ; {
			late := time.Now().After(end)
			windows, err := d.Windows(ctx)
			owned := q.Owned(windows)
			if i := slices.IndexFunc(owned, func(w window.Window) bool { return strings.Contains(w.Title, mark) }); i >= 0 {
				return owned[i], true
			}
			if late || err != nil || !retry.Sleep(ctx, 20*time.Millisecond) {
				return window.Window{}, false
			}
		}
	}
}

// markTerminal sets the title by escape sequences, over the old one on the terminal's
// stack of titles. It is output: the program in the terminal gets no key.
func markTerminal(tty, mark string) (restore func(), err error) {
	const push, pop = "\x1b[22;2t", "\x1b[23;2t"
	terminal, err := os.OpenFile(tty, os.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	write := func(sequence string) error {
		_ = terminal.SetWriteDeadline(time.Now().Add(time.Second)) // Ctrl+S holds all output
		_, err := terminal.WriteString(sequence)
		return err
	}
	if err := write(push + "\x1b]2;" + mark + "\a"); err != nil {
		_ = terminal.Close()
		return nil, err
	}
	return func() { _, _ = write(pop), terminal.Close() }, nil
}
