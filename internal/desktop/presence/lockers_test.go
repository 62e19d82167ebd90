//go:build linux

package presence

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestOnlyALockerOfOurOwnScreenCounts(t *testing.T) {
	locker := filepath.Join(t.TempDir(), "xsecurelock")
	if err := os.Symlink("/bin/sh", locker); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), locker, "-c", "echo; read line")
	cmd.Env = []string{"DISPLAY=lab.example:71.0", "WAYLAND_DISPLAY=wayland-71"}
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = input.Close(), cmd.Wait() }()
	if _, err := output.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		x11, wayland string
		want         bool
	}{
		{"lab.example:71", "", true}, {"lab.example:71.1", "", true}, {"", "wayland-71", true},
		{"lab.example:7", "", false}, {"lab.example:7", "wayland-7", false}, {"", "", false},
	} {
		t.Setenv("DISPLAY", c.x11)
		t.Setenv("WAYLAND_DISPLAY", c.wayland)
		if id, found := runningLocker(); (found && id.PID == cmd.Process.Pid) != c.want {
			t.Errorf("%+v: got %v, %v", c, id, found)
		}
	}
}
