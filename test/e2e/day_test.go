//go:build e2e && linux

package e2e

import (
	"image"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

// day is a user who works in an editor on an Xfce desktop, with real agents in
// the tmux sessions of a terminal behind it.
type day struct {
	*popInScreen
	icon   *rig.Tray
	agents []*rig.Agent
	pills  *pillLog
	notes  *notifyLog
	phone  *pushServer // nil while push is off

	requests, clicks int
}

func TestADayWithSeveralAgents(t *testing.T) {
	t.Parallel()
	d := startDay(t)
	first, second, codex := d.agents[0], d.agents[1], d.agents[2]

	server := httptest.NewServer(d.phone)
	defer server.Close()
	d.w.Set("push.webhook_url", server.URL)
	d.play()
	d.ignoreAPill(first)
	d.finishAndFail(first, codex, second)
	d.leaveAndReturn(codex, second)
	d.checkRename(first)
	d.dismissAnyPill() // or one that is still up would be counted again below
	d.report("with the default settings")

	d.phone = nil
	d.w.Set("push.webhook_url", "")
	d.w.Set("notify.done", "false")
	d.w.Set("popin.on", "requests")
	d.w.Until("the tray has the settings", trayOffers(d.icon, "Pop-in > Only when waiting", true))
	d.play()
	if interruptions, requests := d.report("with requests only"); interruptions != requests {
		t.Errorf("%d interruptions for %d requests", interruptions, requests)
	}
}

func startDay(t *testing.T) *day {
	rig.Need(t, "xterm", "xset", "claude", "codex", "copilot")
	w := rig.New(t)
	d := &day{popInScreen: &popInScreen{Desktop: w.X11(), t: t, w: w}, notes: overhearNotifications(t, w), phone: new(pushServer)}
	w.Run("agentlight", "install", "claude", "codex", "copilot")
	// No step races a clock: a pill stays until the user deals with it.
	w.Set("popin.hold", "10m")
	w.Set("notify.remind_after", "0s")
	w.Set("presence.away_after", "1h")
	for _, a := range [][2]string{{"claude", "api"}, {"claude", "api"}, {"codex", "web"}, {"copilot", "docs"}} {
		d.agents = append(d.agents, w.Agent(a[0], rig.Launch{Dir: a[1]}))
	}
	notifyTerminal(w, w.Pane())
	// Its title bar is not under the pill, where a late right click would open a menu.
	w.Start("xterm", "-T", "editor", "-geometry", "200x50+30+100", "-bg", "white", "-e", "cat")
	awaitNotifyWindow(w, "editor")
	d.tray = w.Start("agentlight", "tray")
	d.icon, d.pills = w.Tray(), watchPills(t, d.tray)
	return d
}

// play has each agent ask while another finishes, and then all ask at once.
func (d *day) play() {
	for i, a := range d.agents {
		d.ask(a)
		d.pill(rig.Yellow, "")
		d.finish(d.agents[(i+1)%len(d.agents)])
		if landed := d.clickPill(); landed != a {
			d.t.Fatalf("the click went to %s, while %s waits", landed.ID, a.ID)
		}
		d.approve(a)
	}

	before := len(d.notes.all())
	d.ask(d.agents...)
	d.pill(rig.Yellow, "all-ask")
	d.checkRows()
	landed := d.clickPill()
	others := slices.DeleteFunc(slices.Clone(d.agents), func(a *rig.Agent) bool { return a == landed })
	for _, a := range others {
		d.awaitNotification(a, before)
	}
	d.approve(landed)
	for _, a := range others {
		d.w.Run("agentlight", "jump", d.row(a).Name)
		d.approve(a)
	}
	awaitDunstShows(d.w, 0)
}

// ignoreAPill lets a request outlast its pill, and reaches it by the notification.
func (d *day) ignoreAPill(a *rig.Agent) {
	d.dismissAnyPill()
	d.w.Set("popin.hold", "3s")
	before := len(d.notes.all())
	d.ask(a)
	d.awaitNotification(a, before)
	d.w.Set("popin.hold", "10m")
	clickDunst(d.w, d.Desktop)
	if landed := d.landing(); landed != a {
		d.t.Fatalf("the notification led to %s, not %s", landed.ID, a.ID)
	}
	d.approve(a)
}

// finishAndFail checks that several stops are one pill, and that a failure says its cause.
func (d *day) finishAndFail(one, two, failing *rig.Agent) {
	d.dismissAnyPill()
	d.finish(one)
	d.pill(rig.Red, "")
	pills := d.pills.count()
	d.finish(two)
	failing.Prompt("FAIL 500")
	d.w.Until("the tooltip gives the cause", func() bool { return strings.Contains(d.icon.Tooltip(), "Failed · server error") })
	d.pill(rig.Red, "stops")
	if more := d.pills.count() - pills; more > 0 {
		d.t.Errorf("three stops brought %d pills", 1+more)
	}
	d.checkRows()
	d.dismissAnyPill()
}

// leaveAndReturn blanks the screen with the asking agent's pane in front.
func (d *day) leaveAndReturn(asking, finishing *rig.Agent) {
	d.w.Run("agentlight", "jump", d.row(asking).Name)
	awaitNotifyWindow(d.w, "agents")
	d.w.Run("xset", "s", "activate")
	d.finish(finishing)
	awaitAway(d.w, true)
	pills, before := d.pills.count(), len(d.notes.all())
	d.requests++
	asking.Prompt("RUN touch away")
	d.awaitNotification(asking, before)
	if d.pills.count() != pills {
		d.t.Error("a pill came while nobody was there")
	}
	d.Xdotool("search", "--name", "^editor$", "windowactivate")
	awaitNotifyWindow(d.w, "editor")
	d.w.Run("xset", "s", "reset")
	d.pill(rig.Yellow, "return")
	if landed := d.clickPill(); landed != asking {
		d.t.Fatalf("the click went to %s, while %s waits", landed.ID, asking.ID)
	}
	d.approve(asking)
}

func (d *day) checkRename(claude *rig.Agent) {
	claude.Command("/rename billing")
	d.w.Until("the tooltip has the name", func() bool { return strings.Contains(d.icon.Tooltip(), "\nbilling · master · Claude Code") })
	claude.AwaitPrompt()
}

func (d *day) row(a *rig.Agent) status.Session {
	for _, s := range d.w.Status().Sessions {
		if s.Pane["TMUX_PANE"] == a.ID {
			return s
		}
	}
	return status.Session{}
}

func (d *day) await(a *rig.Agent, states ...status.State) {
	d.t.Helper()
	d.w.Until(a.Name+" in "+a.ID+" is "+string(states[0]), func() bool { return slices.Contains(states, d.row(a).State) })
}

// ask returns once the tray knows of each agent's request, and the phone too.
func (d *day) ask(agents ...*rig.Agent) {
	pushed := func(a *rig.Agent) int { return d.phone.count(`"needs-you"`, `"session":"`+d.row(a).ID+`"`) }
	before := map[*rig.Agent]int{}
	for _, a := range agents {
		if d.phone != nil {
			before[a] = pushed(a)
		}
		d.requests++
		a.Prompt("RUN touch file" + strings.Repeat("x", d.requests))
	}
	for _, a := range agents {
		a.AwaitDialog()
		d.await(a, status.AwaitingInput)
		d.w.Until("the request has been on the pill", func() bool { return onPillSince(d.w, d.row(a)) })
		if d.phone != nil {
			d.w.Until("the request is pushed", func() bool { return pushed(a) > before[a] })
		}
	}
}

// finish plays a short turn that the user does not watch.
func (d *day) finish(a *rig.Agent) {
	last := d.row(a).Episode
	a.Prompt("SAY finished")
	d.w.Until(a.Name+" has finished", func() bool { s := d.row(a); return s.State == status.Done && s.Episode != last })
	d.w.Until("the tray shows that", func() bool {
		return slices.ContainsFunc(strings.Split(d.icon.Tooltip(), "\n"), func(line string) bool {
			return strings.HasPrefix(line, d.row(a).Name+" · ") && strings.Contains(line, " · Done · ")
		})
	})
	a.AwaitPrompt()
}

// approve answers in the agent's pane, watches the turn end, and goes back to the editor.
func (d *day) approve(a *rig.Agent) {
	a.Approve()
	d.await(a, status.Idle)
	a.AwaitPrompt()
	d.Xdotool("search", "--name", "^editor$", "windowactivate")
	awaitNotifyWindow(d.w, "editor")
}

// pill waits for a pill whose lit lamp has that colour.
func (d *day) pill(colour rig.Colour, screenshot string) (box image.Rectangle) {
	d.t.Helper()
	lamp := map[rig.Colour]image.Rectangle{rig.Red: image.Rect(12, 10, 30, 28), rig.Yellow: image.Rect(36, 10, 54, 28)}[colour]
	d.w.Until("a "+string(colour)+" pill is up", func() bool {
		screen := d.Screenshot(screenshot)
		box = popInBox(screen)
		return box.Dy() == popInPill && box.Min.Y > 40 && rig.ColourOf(screen, lamp.Add(box.Min)) == colour
	})
	return box
}

// clickPill clicks where the pill is, and returns the agent in whose pane that ends.
func (d *day) clickPill() *rig.Agent {
	d.hover(d.pill(rig.Yellow, ""))
	var last image.Rectangle
	d.w.Until("the list has opened", func() bool {
		before := last
		last = d.box("list")
		return last.Dy() > popInList && last == before
	})
	d.Xdotool("click", "1", "mousemove", "200", "600")
	d.clicks++
	landed := d.landing()
	d.w.Until("the pill has left", func() bool { return len(popIns(d.tray)) == 0 })
	return landed
}

// landing waits for a jump, which must end in an agent that waits.
func (d *day) landing() *rig.Agent {
	awaitNotifyWindow(d.w, "agents")
	pane := d.w.Tmux("list-clients", "-F", "#{pane_id}")
	at := slices.IndexFunc(d.agents, func(a *rig.Agent) bool { return a.ID == pane })
	if at < 0 || d.row(d.agents[at]).State != status.AwaitingInput {
		d.t.Fatalf("a click landed in pane %s, where no agent waits", pane)
	}
	return d.agents[at]
}

func (d *day) dismissAnyPill() {
	d.w.Until("no pill is up", func() bool {
		box := d.box("")
		if !box.Empty() {
			d.point(image.Pt(640, box.Min.Y+20), "click", "3", "mousemove", "200", "600")
		}
		return box.Empty() && len(popIns(d.tray)) == 0
	})
}

func (d *day) awaitNotification(a *rig.Agent, after int) {
	title := d.row(a).Name + " needs permission | "
	d.w.Until("a notification says "+title, func() bool {
		return slices.ContainsFunc(d.notes.all()[after:], func(sent string) bool { return strings.HasPrefix(sent, title) })
	})
}

// checkRows reads the tooltip, in which each agent must have a name of its own.
func (d *day) checkRows() {
	var rows, names []string
	d.w.Until("the tooltip lists every agent", func() bool {
		rows = slices.DeleteFunc(strings.Split(d.icon.Tooltip(), "\n"), func(line string) bool { return !strings.Contains(line, " · since ") })
		return len(rows) >= len(d.agents)
	})
	for _, row := range rows {
		name, _, _ := strings.Cut(row, " · ")
		names = append(names, name)
	}
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) != len(d.agents) {
		d.t.Errorf("the rows are not one for each agent:\n%s", strings.Join(rows, "\n"))
	}
}

// report checks that nothing was shown twice at once, logs the counts and starts them anew.
func (d *day) report(settings string) (interruptions, requests int) {
	showings, notes := d.pills.take(), d.notes.take()
	for _, twice := range shownTwice(d.w, showings, notes) {
		d.t.Errorf("%q came while its pill was up", twice)
	}
	d.t.Logf("%s: %d requests, %d pills, %d notifications, %d clicks on a pill", settings, d.requests, len(showings), len(notes), d.clicks)
	requests, d.requests, d.clicks = d.requests, 0, 0
	return len(showings) + len(notes), requests
}
