//go:build e2e

package e2e

import (
	"fmt"
	"os/exec"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// These run where their program is installed. CI has neither.
func jumpOptional(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
	t.Parallel()
}

func TestJumpLandsInAnotherTabOfZellij(t *testing.T) {
	jumpOptional(t, "zellij")
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	layout := w.WriteFile("layout.kdl", fmt.Sprintf(`layout {
		tab focus=true { pane command=%[1]q { args "front"; }; }
		tab {
			pane command=%[1]q focus=true { args "neighbour"; }
			pane command=%[1]q { args "agent"; }
		}
	}`, jumpRecorder(w)))
	w.WriteFile(".config/zellij/config.kdl", "show_startup_tips false\nshow_release_notes false\n")
	xterm := jumpWindow(w, "xterm", "-e", "zellij", "--layout", layout)
	s, front := newJumpSession(t, w, "web", jumpPID(w, "agent")), newJumpSession(t, w, "front", jumpPID(w, "front"))
	jumpWindow(w, "xterm")
	s.finishes()
	w.Run("agentlight", "jump", "web")
	if jumpActive(w) != xterm.PID {
		t.Error("zellij's window is not active")
	}
	w.Run("xdotool", "type", "z")
	jumpAwaitKeys(w, "agent", "z")

	front.finishes()
	w.Daemon()
	w.Settles(front.ID, status.Done)
	w.Run("zellij", "action", "go-to-tab", "1")
	w.Reaches(front.ID, status.Idle)

	w.Set("control.enabled", "true")
	w.Run("zellij", "action", "new-pane", "--", jumpStarter(w))
	jumpStartsASplit(w)
}

func TestJumpRaisesAWindowUnderKWin(t *testing.T) {
	jumpOptional(t, "kwin_x11")
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	w.Setenv("KWIN_COMPOSE", "N")
	w.Start("kwin_x11", "--replace")
	w.Until("KWin takes scripts", func() bool {
		return w.Bus().Object("org.kde.KWin", "/Scripting").Call("org.kde.kwin.Scripting.isScriptLoaded", 0, "none").Err == nil
	})
	// KWin has one scripting interface for X11 and Wayland. These make agentlight use it.
	w.Setenv("WAYLAND_DISPLAY", "none")
	w.Setenv("XDG_CURRENT_DESKTOP", "KDE")

	first := jumpWindow(w, "xterm", "-e", jumpRecorder(w), "first")
	jumpWindow(w, "xterm", "-e", w.Path("record"), "second")
	a, b := newJumpSession(t, w, "a", jumpPID(w, "first")), newJumpSession(t, w, "b", jumpPID(w, "second"))
	a.finishes()
	b.finishes()
	w.Daemon()
	w.Reaches(b.ID, status.Idle)
	w.Settles(a.ID, status.Done)
	w.Run("agentlight", "jump", "a")
	w.Until("the first window is active", func() bool { return jumpActive(w) == first.PID })
}
