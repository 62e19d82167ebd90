//go:build e2e && appkit

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agentlight/test/rig"
)

// TestAppKitOnGNUstep runs the macOS code against test/appkit/standin.m, which describes the files that steer it.
func TestAppKitOnGNUstep(t *testing.T) {
	rig.Need(t, "gnustep-config", "gcc")
	built := t.TempDir()
	if out, err := exec.Command("sh", "../appkit/build.sh", built).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	program := filepath.Join(built, "agentlight")
	onMac := func(t *testing.T) (w *rig.World, logged func(line string)) {
		w = rig.New(t)
		w.X11(rig.NoPanel)
		w.WriteFile("bin/osascript", "#!/bin/sh\necho '[{\"ID\": \"1\", \"PID\": 1, \"Active\": true, \"App\": true}]'\n")
		w.Setenv("PATH", w.Path("bin")+":"+os.Getenv("PATH"))
		w.Setenv("LD_LIBRARY_PATH", built)
		t.Cleanup(func() {
			if log := w.ReadFile("standin.log"); t.Failed() || strings.Contains(log, "fault:") {
				t.Errorf("the stand-in logged:\n%s", log)
			}
		})
		return w, func(line string) {
			t.Helper()
			w.Until("the stand-in logs "+line, func() bool { return strings.Contains(w.ReadFile("standin.log"), line) })
		}
	}

	t.Run("pop-in", func(t *testing.T) {
		w, logged := onMac(t)
		steps := w.Run(program, "selftest-part", "pop-in") + w.Run(program, "selftest-part", "window")
		const want = `["drawing","place","same window in front","focus events","hover","click","ready"]`
		if got := gjson.Get(steps, `..#(status=="ok")#.name`).Raw; got != want {
			t.Errorf("got %s", steps)
		}
		logged("observe NSWorkspaceDidActivateApplicationNotification")
	})

	t.Run("a notification jumps and is withdrawn", func(t *testing.T) {
		w, logged := onMac(t)
		if findings, _ := w.Try(program, "doctor"); !strings.Contains(findings, "has not been told whether") || w.ReadFile("standin.log") != "" {
			t.Errorf("doctor must tell of the permission, and not ask for it:\n%s", findings)
		}
		awaitAlerts(w, w.Start(program, "daemon"))
		w.Run("agentlight", "report", "awaiting_input", "--id", "api")
		logged("ask\npost ")
		w.WriteFile("click", "")
		logged("handled\n")
		logged("post Cannot jump") // a script's row has nowhere to go
		w.Run("agentlight", "report", "thinking", "--id", "api")
		logged("remove ")
	})

	t.Run("a refusal is told", func(t *testing.T) {
		w, _ := onMac(t)
		w.WriteFile("refuse", "")
		p := w.Start(program, "notify", "test")
		if p.ExitCode() != 1 || !strings.Contains(p.Output(), "does not let agentlight notify") {
			t.Errorf("got %s", p.Output())
		}
	})

	t.Run("a crash falls back", func(t *testing.T) {
		w, _ := onMac(t)
		w.WriteFile("crash", "")
		w.Run(program, "notify", "test")
		w.Until("dunst shows it", func() bool { return strings.TrimSpace(w.Run("dunstctl", "count", "displayed")) == "1" })
	})
}
