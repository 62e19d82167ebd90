//go:build e2e

package e2e

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"agentlight/test/rig"
)

func TestTheMenuAndThePopInOpenThePageAtTheDesk(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	screen := newPopInScreen(t, w, w.X11())
	w.WriteFile("bin/xdg-open", "#!/bin/sh\necho \"$1\" >>~/opened\n")
	w.Setenv("PATH", w.Path("bin")+":"+w.Getenv("PATH"))
	w.Set("answers.enabled", "true")
	w.Set("popin.on", "requests")
	w.Set("popin.hold", "10m")
	proxy, browser := w.Proxy(""), w.Browser()
	screen.tray = awaitAlerts(w, w.Start("agentlight", "tray"))
	desk, tray, opened := browser.Phone(), w.Tray(), 0
	desk.Resize(1200, 800)
	followNext := func() string {
		t.Helper()
		opened++
		w.Until("a browser is opened", func() bool { return strings.Count(w.ReadFile("opened"), "\n") >= opened })
		link := strings.Fields(w.ReadFile("opened"))[opened-1]
		desk.Open(link)
		return link
	}
	tray.Click("Serve the page")
	w.Until("the page opens", func() bool { _, err := w.Try("agentlight", "web", "open"); return err == nil })
	followNext()
	desk.Await("No agents running")
	desk.Open("about:blank") // or the request would be looked at, and bring no pill

	hook := askToRun(w.StandIn("api"), "make it")
	pointer := screen.byPointer()
	pointer.open()
	deny := screen.awaitButton("way to type", denyGround, func() {})
	pointer.press(image.Pt(560, deny.Y-44))
	if link := followNext(); !strings.Contains(link, "session="+w.Row("api").ID) {
		t.Errorf("the pop-in opened %s", link)
	}
	desk.Fill("A reason", "typed at the desk")
	desk.Tap("Deny")
	if decisionOf(hook); !strings.Contains(hook.Output(), "typed at the desk") {
		t.Errorf("the agent was told %s", hook.Output())
	}

	tray.Click("Pair a phone")
	inCommandLine := followNext()
	desk.Await("Scan this", proxy.URL+"/#code=")
	desk.Screenshot("invitation")
	link, phone := desk.Eval(`document.querySelector('#invitation-link').innerText`).Str, browser.Phone()
	phone.Open(inCommandLine)
	phone.Await("wrong, used or older")
	phone.Open(link)
	phone.Await("api")
	if devices := w.Run("agentlight", "web", "devices"); strings.Count(devices, "Chrome") != 2 || strings.Count(devices, "until agentlight ends") != 1 {
		t.Errorf("the devices are\n%s", devices)
	}

	screen.tray.Kill()
	w.Daemon()
	phone.Await("api")
	phone.Until("the phone is live again", func() bool { return !strings.Contains(phone.Text(), "Not connected") })
	desk.Open(fmt.Sprintf("http://127.0.0.1:%d/?again", proxy.PagePort))
	desk.Await(howToPair)
}
