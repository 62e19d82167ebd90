package watch

import (
	"testing"

	"github.com/charmbracelet/x/xpty"
)

func TestATerminalIsReportedOnceForEachWait(t *testing.T) {
	pty, err := xpty.NewUnixPty(80, 24)
	if err != nil {
		t.Skip(err)
	}
	defer pty.Close()
	outputs := NewOutputs()
	defer outputs.Close()
	if outputs.Await(t.Context(), "", 0) {
		t.Error("a process with no terminal is awaited")
	}
	for range 2 {
		if !outputs.Await(t.Context(), pty.SlaveName(), 0) {
			t.Skip("inotify is not available")
		}
		_, _ = pty.Slave().WriteString("output")
		if tty := <-outputs.C; tty != pty.SlaveName() {
			t.Fatalf("%s was reported", tty)
		}
		outputs.Taken(pty.SlaveName())
	}
}
