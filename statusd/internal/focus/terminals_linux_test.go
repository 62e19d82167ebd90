package focus

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/charmbracelet/x/xpty"

	"agentlight/internal/terminal"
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

func TestOneLineOfOutputIsOnlyAClock(t *testing.T) {
	pty, err := xpty.NewUnixPty(80, 24)
	if err != nil || written(os.Getpid()) == 0 && written(os.Getppid()) == 0 {
		t.Skip("needs a terminal and the kernel's counts: ", err)
	}
	defer pty.Close()
	painter := exec.Command("cat")
	painter.Stdout = pty.Slave()
	text, _ := painter.StdinPipe()
	if err := painter.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = text.Close(), painter.Wait() }()
	var c clocks
	c.reset([]terminal.Painter{{PID: painter.Process.Pid, TTY: pty.SlaveName()}})
	for size, want := range map[int]bool{0: false, 150: true, 250: false} {
		before := written(painter.Process.Pid)
		_, _ = text.Write(bytes.Repeat([]byte("x"), size))
		for written(painter.Process.Pid) < before+int64(size) {
			time.Sleep(time.Millisecond)
		}
		if got := c.onlyTicked(); got != want {
			t.Errorf("%d bytes: %v", size, got)
		}
	}
}
