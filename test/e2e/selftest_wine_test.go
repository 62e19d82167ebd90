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

// passesUnderWine runs those tests of a package's Windows build that match a pattern.
func passesUnderWine(t *testing.T, w *rig.World, pkg, pattern string) {
	t.Helper()
	tests := filepath.Join(w.Root, "tests.exe")
	build := exec.Command("go", "test", "-c", "-buildvcs=false", "-trimpath", "-o", tests, pkg)
	build.Env = append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if p := w.Start("wine", tests, "-test.v", "-test.run", pattern); p.ExitCode() != 0 || !strings.Contains(p.Output(), "--- PASS") {
		t.Error(p.Output())
	}
}

func TestAToastsLinkUnderWine(t *testing.T) {
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	program := popInWine(t, w)
	passesUnderWine(t, w, "agentlight/internal/desktop/notify", "ToastsLink")
	if p := w.Start("wine", program, "desktop-helper", "click", "--", "agentlight:0123456789abcdef"); p.ExitCode() != 1 || !strings.Contains(p.Output(), "nothing waits") {
		t.Error(p.Output())
	}
}

func TestWindowsTerminalsConsolesUnderWine(t *testing.T) {
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	program := popInWine(t, w)
	passesUnderWine(t, w, "agentlight/internal/desktop/window", "PseudoConsole")
	// No process has this pid, since Windows' are multiples of 4.
	if p := w.Start("wine", program, "desktop-helper", "tab", "choose", "0", "99999"); p.ExitCode() != 1 || !strings.Contains(p.Output(), "cannot be joined") {
		t.Error(p.Output())
	}
}
