//go:build e2e && linux

package e2e

import (
	"image"
	"slices"
	"strings"
	"testing"

	"agentlight/test/rig"
)

func TestAFirstStartFromALauncherLeadsToWorkingHooks(t *testing.T) {
	t.Parallel()
	rig.Need(t, "codex")
	w := rig.New(t)
	s := &popInScreen{Desktop: w.X11(), t: t, w: w}
	notes := overhearNotifications(t, w)
	w.Run("chmod", "+x", w.WriteFile("bin/xdg-open", "#!/bin/sh\ncat \"${1#file://}\" >>~/opened\n"))
	w.Setenv("PATH", w.Path("bin")+":"+w.Getenv("PATH"))
	if _, err := w.Try("agentlight", "show"); err == nil || !strings.Contains(err.Error(), "not running") {
		t.Errorf("with no tray, show gave %v", err)
	}

	s.tray = w.Start("agentlight", "tray")
	tray := w.Tray()
	s.hover(s.await("offer", popInPill))
	s.Xdotool("click", "1", "mousemove", "200", "600")
	const owed = "Codex will not run the hooks until you trust them"
	w.Until("the tooltip has the step that is owed", func() bool { return strings.Contains(tray.Tooltip(), owed) })
	w.Until("the menu has it", trayOffers(tray, "⚠ "+owed, false))
	w.Until("the install has ended", func() bool { return len(notes.all()) > 0 })
	s.Screenshot("installed")

	tray.Click("Check the set-up")
	w.Until("doctor's findings open", func() bool { return strings.Contains(w.ReadFile("opened"), owed) })
	tray.Click("Open the settings file")
	w.Until("the settings open", func() bool { return strings.Contains(w.ReadFile("opened"), "\n# hotkey = \"\"\n") })
	tray.Click("Finish setting up > Start the light when I log in")
	w.Until("it starts at login", func() bool { return strings.HasPrefix(w.Run("agentlight", "autostart", "status"), "on") })
	s.OpenSubmenu(tray, "Finish setting up", "offers")
	tray.Click("Finish setting up > No, thanks")
	w.Until("the offers are gone", func() bool {
		return !slices.ContainsFunc(tray.Menu(), func(item rig.MenuItem) bool { return item.Label == "Finish setting up" })
	})
	w.Agent("codex", rig.Launch{})
	w.Until("the step is gone once it is done", func() bool { return !strings.Contains(tray.Tooltip(), owed) })
	if all := notes.all(); len(all) != 1 || !strings.HasPrefix(all[0], "Hooks installed for ") || !strings.Contains(all[0], "Codex") {
		t.Errorf("the install ended in %q", all)
	}

	w.Set("popin.hold", "10m")
	for _, command := range [][]string{{"tray"}, {"show"}} {
		_, err := w.Try("agentlight", command...)
		if second := slices.Contains(command, "tray"); second != (err != nil) || second && !strings.Contains(err.Error(), "opened its list") {
			t.Errorf("%s gave %v", command, err)
		}
		w.Until("the list is open", func() bool { return s.box("").Min.Y > 40 })
		s.point(image.Pt(640, 60), "click", "3", "mousemove", "200", "600")
		s.awaitGone()
	}
}
