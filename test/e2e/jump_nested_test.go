//go:build e2e

package e2e

import (
	"testing"

	"agentlight/test/rig"
)

func TestJumpPassesThroughAWrapperOfAnyName(t *testing.T) {
	t.Parallel()
	rig.Need(t, "script", "xterm")
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	w.Run("sh", "-c", `cp "$(command -v script)" ~/completer`)
	home, wrapped := w.Pane(), w.Pane(w.Path("completer"), "-qc", jumpRecorder(w)+" agent", "/dev/null")
	attached := jumpAttach(w, home)
	first := newJumpSession(t, w, "api", jumpPID(w, "agent"))
	first.asks()
	jumpWindow(w, "xterm")
	w.Run("agentlight", "jump")
	w.Until("the wrapper's pane is in front", func() bool { return jumpShown(w) == wrapped.ID && jumpActive(w) == attached.PID })

	// A terminal emulator that was started in a pane is no wrapper.
	first.send("SessionEnd")
	emulator := w.Pane("xterm", "-e", "env", "-u", "WINDOWID", jumpRecorder(w), "other")
	newJumpSession(t, w, "web", jumpPID(w, "other")).asks()
	w.Until("its window has opened", func() bool { return jumpActive(w) == emulator.PID })
	jumpWindow(w, "xterm")
	w.Run("agentlight", "jump")
	w.Until("its own window is in front", func() bool { return jumpActive(w) == emulator.PID })
}

func TestJumpPassesThroughGNUScreen(t *testing.T) {
	t.Parallel()
	rig.Need(t, "screen", "xterm")
	w := rig.New(t)
	w.X11(rig.NoPanel, rig.NoNotifier)
	screen := func(args ...string) []string {
		return append([]string{"SCREENDIR=" + w.Path("screens"), "screen", "-c", "/dev/null"}, args...)
	}
	w.Run("env", screen("-dmS", "work", jumpRecorder(w), "agent")...)
	newJumpSession(t, w, "api", jumpPID(w, "agent")).asks()
	jumpRefused(t, w, "no terminal is attached to screen work:0", "jump")

	home, client := w.Pane(), w.Pane(append([]string{"env"}, screen("-r", "work")...)...)
	client.Await("recording agent")
	w.Run("env", screen("-S", "work", "-X", "screen", jumpRecorder(w), "other")...)
	client.Await("recording other")
	attached := jumpAttach(w, home)
	jumpWindow(w, "xterm")
	w.Run("agentlight", "jump")
	client.Await("recording agent")
	w.Until("screen's pane is in front", func() bool { return jumpShown(w) == client.ID && jumpActive(w) == attached.PID })
}
