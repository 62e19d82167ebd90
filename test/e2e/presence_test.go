//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

func awaitAway(w *rig.World, away bool) {
	w.Until("away is as expected", func() bool { return w.Status().Away == away })
}

func TestWhileAwayNothingIsLookedAtAndNoStopFades(t *testing.T) {
	for name, start := range map[string]func(*rig.World, ...rig.Without) *rig.Desktop{"x11": (*rig.World).X11, "sway": (*rig.World).Sway} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig.Need(t, "xterm")
			w := rig.New(t)
			d := start(w, rig.NoPanel, rig.NoNotifier)
			w.Set("presence.away_after", "2s")
			w.Set("light.stopped_for", "1s")
			pane := w.Pane("cat")
			jumpAttach(w, pane)
			waiting, front := w.StandIn("waiting"), newJumpSession(t, w, "front", pane.PID)
			waiting.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
			w.Daemon()
			awaitAway(w, true)

			front.finishes()
			w.Holds("the stop in the focused pane is unseen", 2*time.Second, func() bool { return w.Row(front.ID).Light == status.Stopped })
			w.Until("input has brought the user back to the pane", func() bool {
				d.Xdotool("mousemove", "300", "300", "mousemove", "310", "310")
				return w.Row(front.ID).State == status.Idle
			})
			awaitAway(w, true)
		})
	}
}

func TestABlankScreenDoNotDisturbAndFullScreenAreKnown(t *testing.T) {
	t.Parallel()
	rig.Need(t, "xterm", "xset", "dunstctl")
	w := rig.New(t)
	w.X11(rig.NoPanel)
	startAlerts(w)

	w.Run("dunstctl", "set-paused", "true")
	s := w.StandIn("web")
	s.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	awaitAlertDecision(w, s.ID, "notify.*disturb")
	w.Run("dunstctl", "set-paused", "false")
	awaitDunstShows(w, 1)

	w.Run("xset", "s", "activate")
	awaitAway(w, true)
	w.Run("xset", "s", "reset")
	awaitAway(w, false)

	jumpWindow(w, "xterm", "-fullscreen")
	w.Until("the status says full screen", func() bool {
		s.Send("PostToolUse", "Stop", "UserPromptSubmit", "PreToolUse", "PermissionRequest")
		return w.Status().FullScreen
	})
}

func TestJumpAnyGoesToTheWorkspaceAndBack(t *testing.T) {
	t.Parallel()
	rig.Need(t, "xterm")
	w := rig.New(t)
	d := w.X11(rig.NoPanel, rig.NoNotifier)
	jumpRefused(t, w, "every stop has been seen", "jump", "--any")
	jumpRefused(t, w, "no jump has left a place", "jump", "--back")
	home, stopped, asking := w.Pane(), w.Pane("cat"), w.Pane("cat")
	newJumpSession(t, w, "stopped", stopped.PID).finishes()
	request := newJumpSession(t, w, "asking", asking.PID)
	request.asks()
	agents := jumpAttach(w, home)
	d.Xdotool("set_desktop", "1")
	w.Until("the second workspace is shown", func() bool { return d.Xdotool("get_desktop") == "1" })
	editor := jumpWindow(w, "xterm")

	lands := func(flag, workspace string, window *rig.Process, pane *rig.Pane) {
		t.Helper()
		w.Run("agentlight", "jump", flag)
		got := []string{d.Xdotool("get_desktop"), jumpShown(w)}
		if got[0] != workspace || got[1] != pane.ID || jumpActive(w) != window.PID {
			t.Fatalf("jump %s: workspace and pane are %s, want %s %s; the window is %d, want %d",
				flag, strings.Join(got, " "), workspace, pane.ID, jumpActive(w), window.PID)
		}
	}
	lands("--any", "0", agents, asking)
	lands("--any", "0", agents, asking) // no move, so the way back stays
	lands("--back", "1", editor, home)
	request.send("PostToolUse")
	lands("--any", "0", agents, stopped)
	jumpRefused(t, w, "every stop has been seen", "jump", "--any")
}
