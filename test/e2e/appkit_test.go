//go:build e2e && appkit

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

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
	var desktop *rig.Desktop
	onMac := func(t *testing.T) (w *rig.World, logged func(line string)) {
		w = rig.New(t)
		desktop = w.X11(rig.NoPanel)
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

	t.Run("Esc reaches the list", func(t *testing.T) { // the stand-in draws no pixels, so only its end shows a key
		w, _ := onMac(t)
		w.Set("popin.hold", "10m")
		tray := awaitAlerts(w, w.Start(program, "tray"))
		w.Run("agentlight", "show")
		w.Until("the list runs", func() bool { return len(popIns(tray)) == 1 })
		w.Holds("the list stays", 2*rig.Hold, func() bool { return len(popIns(tray)) == 1 })
		w.Until("Esc ends it", func() bool { desktop.Xdotool("key", "Escape"); return len(popIns(tray)) == 0 })
	})

	t.Run("a notification jumps and is withdrawn", func(t *testing.T) {
		w, logged := onMac(t)
		if findings, _ := w.Try(program, "doctor"); !strings.Contains(findings, "has not been told whether") || w.ReadFile("standin.log") != "" {
			t.Errorf("doctor must tell of the permission, and not ask for it:\n%s", findings)
		}
		w.Set("popin.on", "never")
		awaitAlerts(w, w.Start(program, "tray"))
		logged("ask\n")
		w.Run("agentlight", "report", "awaiting_input", "--id", "api")
		logged("post api")
		w.WriteFile("click", "")
		logged("handled\n")
		logged("post Cannot jump") // a script's row has nowhere to go
		w.Run("agentlight", "report", "thinking", "--id", "api")
		logged("remove ")
	})

	t.Run("a notification never raises the question", func(t *testing.T) {
		w, _ := onMac(t)
		awaitAlerts(w, w.Start(program, "daemon"))
		w.Run("agentlight", "report", "awaiting_input", "--id", "api")
		awaitDunstShows(w, 1)
		if log := w.ReadFile("standin.log"); strings.Contains(log, "ask") {
			t.Errorf("the stand-in logged:\n%s", log)
		}
	})

	t.Run("the test waits for the answer", func(t *testing.T) {
		w, logged := onMac(t)
		w.WriteFile("ponder", "")
		p := w.Start(program, "notify", "test")
		logged("ask\n")
		w.Holds("it waits", 4*time.Second, p.Running)
		w.WriteFile("allow", "")
		logged("post agentlight works")
	})

	t.Run("a refusal is in the menu until it ends", func(t *testing.T) {
		w, _ := onMac(t)
		w.WriteFile("refuse", "")
		w.WriteFile("bin/xdg-open", "#!/bin/sh\ncase $1 in x-apple.systempreferences:*) mv ~/refuse ~/allow ;; esac\n")
		w.Set("popin.on", "never")
		desktop.StartPanel()
		awaitAlerts(w, w.Start(program, "tray"))
		w.Run("agentlight", "report", "awaiting_input", "--id", "api")
		awaitAlertDecision(w, "api", "does not let agentlight notify")
		w.Holds("it is not tried again", 3*time.Second, func() bool { return len(w.Status().Problems) == 0 })
		const allow = "Allow notifications in the system’s settings"
		tray := w.Tray()
		tray.Click(allow)
		w.Until("the entry has gone", func() bool { return !trayOffers(tray, allow, false)() })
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
