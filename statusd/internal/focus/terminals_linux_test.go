package focus

import (
	"testing"
	"time"

	"github.com/charmbracelet/x/xpty"
)

func TestATerminalsInputAndOutputGiveCues(t *testing.T) {
	pty, err := xpty.NewUnixPty(80, 24)
	if err != nil {
		t.Skip(err)
	}
	defer pty.Close()
	var watched terminals
	defer watched.close()
	cues, tty := make(chan Cue, 16), []string{pty.SlaveName()}
	if added, heard := watched.watch(tty, tty, func(c Cue) { cues <- c }); !added || !heard {
		t.Skip("inotify is not available")
	}
	await := func(want Cue) {
		t.Helper()
		for deadline := time.After(time.Minute); ; {
			select {
			case got := <-cues:
				if got == want {
					return
				}
			case <-deadline:
				t.Fatalf("cue %d did not come", want)
			}
		}
	}
	for range 2 {
		_, _ = pty.Slave().WriteString("output")
		await(redrawn)
		_, _ = pty.Master().WriteString("input\n")
		_, _ = pty.Slave().Read(make([]byte, 16))
		await(moved)
		watched.rearm()
	}
}
