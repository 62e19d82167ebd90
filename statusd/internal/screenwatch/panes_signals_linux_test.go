package screenwatch

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/terminal"
)

// A plain file stands in for a tty: inotify treats writes to both alike.
func TestWatchFiresOnceUntilItIsArmedAgain(t *testing.T) {
	s := newSignals(func(err error) { t.Skip(err) })
	defer s.close()
	s.hearing = true // leave the caller's /dev/tty out of it
	noisy, other := filepath.Join(t.TempDir(), "noisy"), filepath.Join(t.TempDir(), "other")
	write := func(path string) {
		if err := os.WriteFile(path, []byte("output"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	await := func(changed chan struct{}) {
		t.Helper()
		select {
		case <-changed:
		case <-time.After(time.Minute):
			t.Fatal("the output was not reported")
		}
	}
	write(noisy)
	write(other)
	changed, marker := make(chan struct{}, 1), make(chan struct{}, 1)
	s.arm(noisy, changed)
	write(noisy)
	await(changed)

	// Events come in order, so the marker proves that there was none before it.
	quiet := func(why string) {
		t.Helper()
		s.arm(other, marker)
		write(noisy)
		write(other)
		if await(marker); len(changed) > 0 {
			t.Fatal(why)
		}
	}
	quiet("a watch fired twice")
	s.arm(noisy, changed)
	write(noisy)
	await(changed)

	s.arm(noisy, changed)
	s.forget(changed)
	quiet("a forgotten watch fired")
}

func TestOnlyATTYThatMayBeAPaneCostsAList(t *testing.T) {
	live, reused, unknown := t.TempDir(), t.TempDir(), t.TempDir()
	closed, passing := filepath.Join(live, "closed"), filepath.Join(live, "passing")
	ended := proc.Self()
	ended.Start++
	s := set{panes: map[string]*followed{
		"a": {Pane: terminal.Pane{TTY: live}, root: proc.Self()},
		"b": {Pane: terminal.Pane{TTY: reused}, root: ended},
		"c": {Pane: terminal.Pane{TTY: closed}, root: proc.Self()},
	}}
	for tty, want := range map[string]bool{live: false, passing: false, reused: true, closed: true, unknown: true, anyTerminal: true} {
		if got := s.needsList(tty); got != want {
			t.Errorf("%q: got %t", tty, got)
		}
	}
}
