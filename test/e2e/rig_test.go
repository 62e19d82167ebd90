//go:build e2e

package e2e

import (
	"image"
	"os"
	"testing"

	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

// These check the rig itself, and show how it is used.

func TestRigDrivesARealAgent(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	claude := w.Agent("claude", rig.Launch{})
	claude.Prompt("RUN echo approved >out.txt")
	claude.Approve()
	claude.Await(model.Finished)
	if got := w.ReadFile("api/out.txt"); got != "approved\n" {
		t.Errorf("the command wrote %q", got)
	}
}

// After a backslash, Enter adds a line: the screen changes, but nothing is sent.
func TestRigSubmitsUntilTheModelIsAsked(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Agent("gemini", rig.Launch{}).Prompt(`SAY \`)
	if w.Model().Asked().IsZero() {
		t.Error("the prompt is still in the input box")
	}
}

func TestRigDesktopsShowNotifications(t *testing.T) {
	for name, start := range map[string]func(*rig.World, ...rig.Without) *rig.Desktop{"xfce": (*rig.World).X11, "sway": (*rig.World).Sway} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			desktop := start(w)
			w.Run("xprop", "-root")
			w.Run("dunstify", "--timeout=0", "--hints=string:bgcolor:#00c000", "Hello")
			corner := image.Rect(1100, 710, 1250, 750)
			w.Until("the notification is drawn", func() bool { return rig.ColourOf(desktop.Screenshot("hello"), corner) == rig.Green })
		})
	}
}

func TestRigEndsWhatDetachedItself(t *testing.T) {
	t.Parallel()
	var pid string
	t.Run("world", func(t *testing.T) {
		w := rig.New(t)
		pid = w.Run("sh", "-c", `setsid sleep 600 >/dev/null 2>&1 & printf $!`)
		w.Until("it has detached itself", func() bool {
			return w.ReadFile("/proc/"+pid+"/cmdline") == "sleep\x00600\x00" && w.ReadFile("/proc/"+pid+"/environ") != ""
		})
	})
	if command, _ := os.ReadFile("/proc/" + pid + "/cmdline"); len(command) > 0 {
		t.Errorf("%q outlived its world", command)
	}
}
