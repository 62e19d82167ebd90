//go:build e2e && desktops

package e2e

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// openKonsole opens two windows with two tabs each in one process, all with one title.
func (d *fullDesktop) openKonsole(names [4]string) {
	w := d.w
	w.Setenv("SHELL", w.WriteFile("tab", "#!/bin/sh\nexec ~/record \"$(cat ~/next)\"\n"))
	var konsole dbus.BusObject
	for i, name := range names {
		w.WriteFile("next", name)
		switch i {
		case 0:
			konsole = w.Bus().Object(fmt.Sprint("org.kde.konsole-", w.Start("konsole").PID), "/konsole/MainWindow_1")
		case 2:
			if err := konsole.Call("org.kde.KMainWindow.activateAction", 0, "new-window").Err; err != nil {
				d.t.Fatal(err)
			}
		default:
			d.Xdotool("key", "ctrl+shift+t")
		}
		d.adopt(name)
		d.keysReach(name)
	}
}

func TestDesktopPlasma(t *testing.T) {
	rig.Need(t, "konsole")
	w := rig.New(t)
	d := newFullDesktop(t, w, w.Plasma(), image.Rect(900, 765, 1280, 790))
	d.startTray()
	d.doctorSays(allIsPossible)
	d.openKonsole([4]string{"a", "b", "c", "d"})
	d.sessions["a"].send("UserPromptSubmit")
	light := d.awaitLight(rig.Green)
	d.awaitChange("hover list", image.Rect(light.X-40, 715, light.X+40, 740), func() { d.point(light.Add(image.Pt(1, 0))); d.point(light) })
	d.point(image.Pt(20, 700))

	// After this KWin gives our script the id of another.
	scripting := w.Bus().Object("org.kde.KWin", "/Scripting")
	for _, name := range []string{"first", "second"} {
		scripting.Call("org.kde.kwin.Scripting.loadScript", 0, w.WriteFile(name+".js", "var idle;"), name)
	}
	scripting.Call("org.kde.kwin.Scripting.unloadScript", 0, "first")

	for _, name := range []string{"a", "c", "b", "d"} {
		d.clickLandsIn(name)
	}
	d.refusesATakenHotkey("alt+f4")
	d.lendsTheKeyboard(d.pressHotkey, "d.keys")
	d.entersARow("a")
	d.entersARow("d")
	d.staysQuietIn("d")
	w.Run("agentlight", "jump", "c")
	w.Run("agentlight", "jump", "--back")
	d.keysReach("d")
	d.restsWithUnseen("c")
	d.Xdotool("key", "shift+Left")
	d.keysReach("c") // between tabs with one title, only a key tells of the change
	w.Reaches(d.sessions["c"].ID, status.Idle)

	// Konsole tells its text from Plasma 6 on.
	if w.Getenv("KDE_SESSION_VERSION") != "5" {
		asking := w.Start("konsole", "-e", "bash", "-c", `read -rsp '[sudo] password for dev: '; true`)
		w.Reaches("sudo", status.AwaitingInput)
		asking.Stop()
		w.Reaches("sudo", rig.Gone)
	}

	notifications := w.Bus().Object(notifyService, "/org/freedesktop/Notifications")
	var cookie uint32
	d.knowsPresence(func(on bool) {
		if on {
			_ = notifications.Call(notifyService+".Inhibit", 0, "test", "a test", map[string]dbus.Variant{}).Store(&cookie) // the status tells
		} else {
			notifications.Call(notifyService+".UnInhibit", 0, cookie)
		}
	})
	if launcher := w.ReadFile(".local/share/applications/agentlight.desktop"); !strings.Contains(launcher, rig.Bin()) {
		t.Errorf("the launcher is %q", launcher)
	}
	w.Run("agentlight", "uninstall")
	if launcher := w.ReadFile(".local/share/applications/agentlight.desktop"); launcher != "" {
		t.Error("uninstall has left the launcher")
	}
}
