//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// An xterm under another name stands in for Codex's app, with a server beside its terminal.
func TestJumpRaisesAnAppAndOpensItsChat(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	rig.Need(t, "xterm")
	w.X11(rig.NoPanel, rig.NoNotifier)
	xterm, _ := exec.LookPath("xterm")
	if err := os.Symlink(xterm, w.Path("Codex")); err != nil {
		t.Fatal(err)
	}
	w.WriteFile("bin/xdg-open", "#!/bin/sh\necho \"$@\" >~/opened\n")
	w.Setenv("PATH", w.Path("bin")+":"+w.Getenv("PATH"))
	server := w.WriteFile("server", `#!/bin/sh
for event in UserPromptSubmit PermissionRequest; do echo '{"session_id":"t-1"}' | agentlight-hook codex $event; done
sleep 600
`)
	app := w.Start("sh", "-c", "timeout 600 "+server+" app-server & exec ~/Codex")
	active := func(pid int) func() bool {
		return func() bool {
			out, _ := w.Try("xdotool", "getactivewindow", "getwindowpid")
			return strings.TrimSpace(out) == strconv.Itoa(pid)
		}
	}
	w.Until("the app has the focus", active(app.PID))
	w.Until("another window has the focus", active(w.Start("xterm").PID))
	w.Reaches("codex", status.AwaitingInput)

	w.Run("agentlight", "jump")
	if !active(app.PID)() || w.ReadFile("opened") != "codex://threads/t-1\n" {
		t.Errorf("the app is active: %v; opened %q", active(app.PID)(), w.ReadFile("opened"))
	}
}
