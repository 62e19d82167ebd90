//go:build e2e

package e2e

import (
	"image"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentlight/test/rig"
)

func trayOffers(tray *rig.Tray, label string, checked bool) func() bool {
	return func() bool {
		return slices.ContainsFunc(tray.Menu(), func(item rig.MenuItem) bool { return item.Label == label && item.Checked == checked })
	}
}

func TestTrayMenuActsAndFollowsTheCommands(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	desktop := w.X11()
	const original = "{\"model\": \"opus\"}\n"
	w.WriteFile(".claude/settings.json", original)
	w.Set("popin.on", "never")
	process := w.Start("agentlight")
	tray := w.Tray()
	if _, err := w.Try("agentlight", "tray"); err == nil || !strings.Contains(err.Error(), "already running") {
		t.Errorf("a second start gave %v", err)
	}

	session := w.StandIn("r&d_<b>")
	session.Send("UserPromptSubmit", "Stop")
	w.Until("the icon is red", func() bool { return desktop.IconColour() == rig.Red })
	w.Until("the tooltip names the project", func() bool {
		return strings.HasPrefix(tray.Tooltip(), "1 done\nr＆d_‹b› · Claude Code · Done · since ")
	})
	tray.Click("Lights > Stopped > Blue")
	w.Until("the icon is blue", func() bool { return desktop.IconColour() == rig.Blue })
	w.Set("light.style", "minimal")
	w.Until("the menu follows the command", trayOffers(tray, "Lights > Minimal", true))

	tray.Click("Snooze > r&d_<b> · Claude Code > For 1 hour")
	tray.Click("Mute > For 15 minutes")
	w.Until("both are quiet", func() bool { return !w.Status().MutedUntil.IsZero() && !w.Row("").SnoozedUntil.IsZero() })
	tray.Click("Unmute")
	tray.Click("End the snooze")
	w.Until("neither is", func() bool { return w.Status().MutedUntil.IsZero() && w.Row("").SnoozedUntil.IsZero() })
	tray.Click("Mark all seen")
	w.Until("the light is off", func() bool { return desktop.IconColour() == rig.Grey })

	w.Run("agentlight", "install", "claude")
	tray.Click("Uninstall from Claude Code")
	w.Until("the config is restored", func() bool { return w.ReadFile(".claude/settings.json") == original })
	tray.Click("Install for Claude Code")
	w.Until("the hooks are back", func() bool { return strings.Contains(w.ReadFile(".claude/settings.json"), "agentlight-hook") })
	tray.Click("Start at login")
	w.Until("it starts at login", trayOffers(tray, "Start at login", true))
	w.Run("agentlight", "autostart", "off")
	w.Until("it no longer does", trayOffers(tray, "Start at login", false))

	tray.Click("Quit")
	if code := process.ExitCode(); code != 0 || process.Output() != "" {
		t.Errorf("it ended with %d and said %q", code, process.Output())
	}
}

func TestTrayIconReturnsWithALateOrRestartedPanelAndBus(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	desktop := w.Sway(rig.NoPanel)
	w.Set("popin.on", "never")
	session := w.StandIn("api")
	session.Send("UserPromptSubmit")
	process := w.Start("agentlight", "tray")
	w.Until("it says how to get a tray", func() bool {
		w.Run("dunstctl", "close-all")
		return strings.Contains(process.Output(), "Add a status tray") && strings.Contains(w.Run("dunstctl", "history"), "Add a status tray")
	})
	shows := func(colour rig.Colour) {
		t.Helper()
		desktop.StartPanel()
		w.Until("the panel shows "+string(colour), func() bool { return desktop.IconColour() == colour })
	}
	shows(rig.Green)

	desktop.StopPanel()
	session.Send("PreToolUse", "PermissionRequest")
	shows(rig.Yellow)

	desktop.StopPanel()
	w.StopBus()
	session.Send("PostToolUse", "Stop")
	w.Until("it misses the bus", func() bool { return strings.Contains(process.Output(), "no D-Bus session bus") })
	w.Bus()
	shows(rig.Red)
	w.Tray().Click("Mark all seen")
	w.Until("the menu works on the new bus", func() bool { return desktop.IconColour() == rig.Grey })
}

func TestTrayTellsThePanelOnlyOfTheEntriesThatChange(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.X11()
	w.Set("popin.on", "never")
	w.StandIn("web").Send("UserPromptSubmit")
	session := w.StandIn("api")
	session.Send("UserPromptSubmit")
	w.Start("agentlight", "tray")
	tray := w.Tray()
	w.Until("the menu is whole", trayOffers(tray, "Lights > Minimal", false))
	tray.Click("Start at login") // its tick shows that the tray has looked at all that it sets up
	w.Until("it starts at login", trayOffers(tray, "Start at login", true))

	changes := tray.MenuChanges()
	w.Run("agentlight", "autostart", "off")
	w.Until("it no longer does", trayOffers(tray, "Start at login", false))
	w.Until("the panel is told", func() bool { return len(changes) > 0 })
	w.Holds("it is told once", rig.Hold, func() bool { return len(changes) == 1 })
	if label := <-changes; label != "Start at login" {
		t.Errorf("the panel was told of %q", label)
	}
}

// Xfce loses the entries of a submenu that it meets in the wrong order, though the bus has them all.
func TestXfceDrawsTheSubmenusAlsoAfterItsPanelRestarts(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	desktop := w.X11()
	w.Set("popin.on", "never")
	w.Start("agentlight", "tray")
	w.Tray()
	// The panel stalls as at a busy login, for longer than the tray's pause between two changes of the menu.
	signal(t, -desktop.Panel.PID, syscall.SIGSTOP)
	time.Sleep(2 * time.Second)
	signal(t, -desktop.Panel.PID, syscall.SIGCONT)
	session := w.StandIn("api")
	session.Send("UserPromptSubmit")
	w.Until("the icon is green", func() bool { return desktop.IconColour() == rig.Green })
	limits := map[string]any{"five_hour": map[string]any{"used_percentage": 42, "resets_at": time.Now().Add(time.Hour).Unix()}}
	if err := session.Hook("StatusLine", map[string]any{"rate_limits": limits}).Run(); err != nil {
		t.Fatal(err)
	}
	for _, panel := range []string{"first", "second"} {
		w.Until("the icon is green", func() bool { return desktop.IconColour() == rig.Green })
		tray := w.Tray()
		for path, least := range map[string]image.Point{"Usage": {300, 20}, "Snooze > api · Claude Code": {100, 60}, "Lights > Stopped": {60, 60}} {
			w.Until("the "+panel+" panel fills "+path, func() bool {
				size := desktop.OpenSubmenu(tray, path, panel+"-"+strings.Fields(path)[0])
				return size.X >= least.X && size.Y >= least.Y
			})
		}
		desktop.StopPanel()
		desktop.StartPanel()
	}
}

func TestTrayWithNoDesktopShowsTheSessionsInTheTerminal(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Run("agentlight", "install", "claude")
	pane := w.Pane()
	pane.Enter("agentlight")
	w.StandIn("billing").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	pane.Await("billing")
	pane.Await("no desktop")
	pane.Press("C-c")
	pane.Await(`\$ *\n*\z`) // until the shell is back, agentlight could read the keys
	pane.Enter(`echo "ended $?"`)
	pane.Await("ended 0")
}
