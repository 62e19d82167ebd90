//go:build e2e

package e2e

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

func TestJumpOnGNOMENeedsTheExtensionAndUsesIt(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	bus := w.Bus()
	w.Setenv("WAYLAND_DISPLAY", "none")
	w.Setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
	// script makes a terminal, and under another name it passes for an emulator.
	w.Run("sh", "-c", `ln -s "$(command -v script)" ~/kgx`)
	w.Start("sh", "-c", `sleep 600 | ~/kgx -qc "echo \$PPID >~/kgx.pid; exec $0 agent" /dev/null`, jumpRecorder(w))
	s, emulator := newJumpSession(t, w, "web", jumpPID(w, "agent")), jumpPID(w, "kgx")
	s.finishes()
	jumpRefused(t, w, "extension install gnome", "jump", "web")

	var active atomic.Uint32
	err := bus.ExportMethodTable(map[string]any{
		"List": func() (string, *dbus.Error) {
			return fmt.Sprintf(`[{"id": 3, "pid": 1}, {"id": 4000000000, "pid": %d, "focus": %t}]`, emulator, active.Load() == 4e9), nil
		},
		"Activate": func(id uint32) *dbus.Error { active.Store(id); return nil },
	}, "/org/gnome/Shell/Extensions/Windows", "org.gnome.Shell.Extensions.Windows")
	if err == nil {
		_, err = bus.RequestName("org.gnome.Shell", 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	w.Run("agentlight", "jump", "web")
	w.Reaches(s.ID, status.Idle)
}

func TestALockedScreenIsNotLookedAt(t *testing.T) {
	t.Parallel()
	rig.Need(t, "xterm")
	w := rig.New(t)
	desktop := w.X11(rig.NoPanel, rig.NoNotifier)
	var locked atomic.Bool
	locked.Store(true)
	const saver = "org.freedesktop.ScreenSaver"
	getActive := func() (bool, *dbus.Error) {
		if locked.Load() {
			time.Sleep(rig.Hold) // it was swapped out
		}
		return locked.Load(), nil
	}
	err := w.Bus().ExportMethodTable(map[string]any{"GetActive": getActive}, "/org/freedesktop/ScreenSaver", saver)
	if err == nil {
		_, err = w.Bus().RequestName(saver, 0)
	}
	if err != nil {
		t.Fatal(err)
	}
	jumpWindow(w, "xterm", "-e", jumpRecorder(w), "agent")
	s := newJumpSession(t, w, "web", jumpPID(w, "agent"))
	s.finishes()
	w.Daemon()
	w.Holds("it stays done", 3*rig.Hold, func() bool { return w.Row(s.ID).State == status.Done })
	locked.Store(false)
	desktop.Xdotool("type", "k")
	w.Reaches(s.ID, status.Idle)
}
