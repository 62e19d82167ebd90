//go:build e2e && wine

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/test/rig"
)

func TestSelftestUnderWine(t *testing.T) {
	w := rig.New(t)
	w.X11()
	selftestPasses(t, w, []string{"wine", popInWine(t, w)}, "cmd", "place", "hover", "click", "focus events", "raise")
}

func TestWindowsTerminalsConsolesUnderWine(t *testing.T) {
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	program, tests := popInWine(t, w), filepath.Join(w.Root, "desktop.exe")
	build := exec.Command("go", "test", "-c", "-buildvcs=false", "-trimpath", "-o", tests, "agentlight/internal/desktop/window")
	build.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if p := w.Start("wine", tests, "-test.v", "-test.run", "PseudoConsole"); p.ExitCode() != 0 || !strings.Contains(p.Output(), "--- PASS") {
		t.Error(p.Output())
	}
	// No process has this pid, since Windows' are multiples of 4.
	if p := w.Start("wine", program, "desktop-helper", "tab", "choose", "0", "99999"); p.ExitCode() != 1 || !strings.Contains(p.Output(), "cannot be joined") {
		t.Error(p.Output())
	}
}
