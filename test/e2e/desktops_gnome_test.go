//go:build e2e && desktops

package e2e

import (
	"fmt"
	"image"
	"os"
	"strings"
	"testing"

	"agentlight/internal/desktop"
	"agentlight/internal/status"
	"agentlight/test/rig"
)

func onGNOME(t *testing.T, monitors int) (*rig.World, *fullDesktop) {
	rig.Need(t, "gnome-terminal")
	w := rig.New(t)
	return w, newFullDesktop(t, w, w.GNOME(monitors), image.Rect(900, 4, 1280, 28))
}

// openWindow opens a GNOME Terminal window with a tab for each name, and leaves the first in front.
func (d *fullDesktop) openWindow(names ...string) {
	var args []string
	for i, name := range names {
		command := fmt.Sprintf(`sh -c 'printf "\033]2;%s\a"; exec ~/record %[1]s'`, name)
		args = append(args, map[bool]string{true: "--window", false: "--tab"}[i == 0], "-e", command)
	}
	d.w.Run("gnome-terminal", args...)
	for _, name := range names {
		d.adopt(name)
	}
	d.keysReach(names[0])
}

func (d *fullDesktop) shellHasNoComplaint() {
	d.t.Helper()
	if log := d.Panel.Output(); strings.Contains(log, desktop.ShellExtensionID) {
		d.t.Errorf("GNOME Shell complains of the extension:\n%s", log)
	}
}

func TestDesktopStockGNOME(t *testing.T) {
	w, d := onGNOME(t, 1)
	w.Run("gsettings", "set", "org.gnome.Terminal.Legacy.Settings", "shell-integration-enabled", "false") // as on Debian 12
	d.LogIn()
	d.doctorSays("show the light: no. Raise a window: no. Tell a look: no.")
	d.doctorSays("fix: Run `agentlight extension install gnome`.")
	d.awaitChange("offer", image.Rect(500, 45, 780, 90), func() { d.tray = w.Start("agentlight", "tray") })
	w.Until("the offer is accepted", func() bool {
		d.point(image.Pt(640, 60), "click", "1")
		return strings.Contains(w.Run("agentlight", "extension", "status", "gnome"), "Log out and in again")
	})
	d.tray.Stop()

	d.LogIn()
	d.startTray()
	d.doctorSays(allIsPossible)
	d.openWindow("api")
	d.openWindow("web")
	d.sessions["api"].send("UserPromptSubmit")
	light := d.awaitLight(rig.Green)
	below := image.Rect(light.X-40, 44, light.X, 60)
	d.awaitChange("hover list", below, func() { d.point(light.Add(image.Pt(1, 0))); d.point(light) })
	d.keysReach("web")
	d.point(image.Pt(20, 700))

	d.doctorSays("shell-integration-enabled")
	d.clickLandsIn("api")
	d.staysQuietIn("api")
	d.clickLandsIn("web")
	d.restsWithUnseen("api")
	d.Xdotool("key", "alt+Escape")
	w.Reaches(d.sessions["api"].ID, status.Idle)

	// The menu's second row is the most urgent session.
	d.sessions["web"].asks()
	d.awaitLight(rig.Yellow)
	w.Settles(d.sessions["web"].ID, status.AwaitingInput)
	d.awaitChange("menu", image.Rect(light.X-40, 200, light.X, 300), func() { d.point(light, "click", "1") })
	d.point(image.Pt(light.X-40, 100), "click", "1")
	d.keysReach("web")
	d.sessions["web"].send("PostToolUse")

	d.knowsPresence(func(on bool) {
		w.Run("gsettings", "set", "org.gnome.desktop.notifications", "show-banners", fmt.Sprint(!on))
	})
	d.awaitLight(rig.Green)
	// The lock screen stops and starts extensions in the same way.
	w.Run("gsettings", "set", "org.gnome.shell", "disable-user-extensions", "true")
	w.Until("the extension has stopped", func() bool { return !w.OnBus(desktop.ShellExtension) && len(d.lights(rig.Green)) == 0 })
	w.Run("gsettings", "set", "org.gnome.shell", "disable-user-extensions", "false")
	d.awaitLight(rig.Green)
	w.Run("agentlight", "uninstall")
	w.Until("the light has left the bar", func() bool { return len(d.lights(rig.Green)) == 0 })
	if _, err := os.Stat(w.Path(".local/share/gnome-shell/extensions")); err == nil {
		t.Error("uninstall has left the extension's folder")
	}
	d.shellHasNoComplaint()
}

func TestDesktopGNOMETerminalTabs(t *testing.T) {
	w, d := onGNOME(t, 1)
	w.Run("gsettings", "set", "org.gnome.Terminal.Legacy.Settings", "shell-integration-enabled", "true")
	w.Run("agentlight", "extension", "install", "gnome")
	d.LogIn()
	d.startTray()
	d.openWindow("a", "b")
	d.openWindow("c", "d", "e")
	d.clickLandsIn("b")
	d.staysQuietIn("b")
	w.Run("agentlight", "jump", "--back")
	d.keysReach("c") // the search has put this window's tab back
	d.clickLandsIn("d")
	d.staysQuietIn("d")

	d.Xdotool("key", "F11")
	w.Until("a finish gets no pill over the full screen", func() bool {
		d.sessions["a"].finishes()
		return strings.Contains(w.Run("agentlight", "explain", "a"), "fills the screen")
	})
	d.shellHasNoComplaint()
}

func TestDesktopGNOMELendsTheListTheKeyboard(t *testing.T) {
	w, d := onGNOME(t, 1)
	w.Run("agentlight", "extension", "install", "gnome")
	d.LogIn()
	d.startTray()
	d.openWindow("api")
	d.openWindow("web")
	d.sessions["api"].send("UserPromptSubmit")
	d.sessions["web"].send("UserPromptSubmit")
	d.refusesATakenHotkey("alt+f4")
	d.lendsTheKeyboard(d.pressHotkey, "web.keys")
	d.ignoresAnEnterFromBefore()
	d.leavesAtAClickBeside(image.Pt(400, 400))

	// The lock screen stops and starts extensions in the same way.
	d.pressHotkey()
	d.awaitFocus()
	w.Run("gsettings", "set", "org.gnome.shell", "disable-user-extensions", "true")
	d.awaitGone()
	w.Run("gsettings", "set", "org.gnome.shell", "disable-user-extensions", "false")
	d.awaitLight(rig.Green)
	d.entersARow("api")
	d.shellHasNoComplaint()
}

func TestDesktopGNOMEWithAppIndicatorHasOneLight(t *testing.T) {
	w, d := onGNOME(t, 1)
	const appIndicator = "ubuntu-appindicators@ubuntu.com"
	w.Run("gsettings", "set", "org.gnome.shell", "enabled-extensions", "['"+appIndicator+"']")
	w.Run("agentlight", "extension", "install", "gnome")
	d.LogIn()
	w.Set("popin.on", "never")
	w.Set("notify.enabled", "false")
	d.startTray()
	s := w.StandIn("api")
	s.Send("UserPromptSubmit")
	d.awaitLight(rig.Green)
	w.Until("AppIndicator runs", func() bool { return w.OnBus(desktop.TrayWatcher) })
	w.Holds("there is no second light", 2*rig.Hold, func() bool { return len(d.lights(rig.Green)) < 2 })

	s.Send("PreToolUse", "PermissionRequest")
	w.Run("agentlight", "extension", "uninstall", "gnome")
	w.Until("our extension has stopped", func() bool { return !w.OnBus(desktop.ShellExtension) })
	light := d.awaitLight(rig.Yellow)
	d.awaitChange("menu", image.Rect(light.X-40, 200, light.X, 300), func() { d.point(light, "click", "1") })
	if left := w.Run("gsettings", "get", "org.gnome.shell", "enabled-extensions"); left != "['"+appIndicator+"']\n" {
		t.Errorf("the enabled extensions are %s", left)
	}
}

func TestDesktopGNOMEShowsThePillOnTheMonitorInUse(t *testing.T) {
	w, d := onGNOME(t, 2)
	w.Run("agentlight", "extension", "install", "gnome")
	d.LogIn()
	d.startTray()
	d.openWindow("left")
	s := w.StandIn("api")
	s.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	d.awaitPill() // it looks at the left monitor only
}
