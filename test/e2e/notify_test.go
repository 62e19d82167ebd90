//go:build e2e && linux

package e2e

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

const notifyService = "org.freedesktop.Notifications"

// notifyLog overhears the notifications that are sent on a world's bus.
type notifyLog struct {
	w    *rig.World
	mu   sync.Mutex
	sent []notification
}

type notification struct {
	at    time.Time
	words string // TITLE | BODY
}

func overhearNotifications(t *testing.T, w *rig.World) *notifyLog {
	w.Bus()
	conn, err := dbus.Connect(w.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	if err == nil {
		t.Cleanup(func() { _ = conn.Close() })
		rules := []string{"type=method_call,interface=" + notifyService + ",member=Notify"}
		err = conn.BusObject().Call("org.freedesktop.DBus.Monitoring.BecomeMonitor", 0, rules, uint32(0)).Err
	}
	if err != nil {
		t.Fatal(err)
	}
	log, messages := &notifyLog{w: w}, make(chan *dbus.Message, 256)
	conn.Eavesdrop(messages)
	go func() {
		for m := range messages {
			if len(m.Body) == 8 {
				log.mu.Lock()
				log.sent = append(log.sent, notification{time.Now(), fmt.Sprint(m.Body[3], " | ", m.Body[4])})
				log.mu.Unlock()
			}
		}
	}()
	return log
}

func (l *notifyLog) all() (words []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, n := range l.sent {
		words = append(words, n.words)
	}
	return words
}

// take returns what was sent so far, and forgets it.
func (l *notifyLog) take() (sent []notification) {
	l.mu.Lock()
	defer l.mu.Unlock()
	sent, l.sent = l.sent, nil
	return sent
}

func (l *notifyLog) are(want ...string) func() bool {
	return func() bool { return slices.Equal(l.all(), want) }
}

// await waits until exactly these have been sent.
func (l *notifyLog) await(want ...string) {
	l.w.Until(fmt.Sprintf("the notifications so far are %q", want), l.are(want...))
}

func awaitDunstShows(w *rig.World, count uint32) {
	w.Until(fmt.Sprint("dunst shows ", count), func() bool {
		shown, err := w.Bus().Object(notifyService, "/org/freedesktop/Notifications").GetProperty("org.dunstproject.cmd0.displayedLength")
		return err == nil && shown.Value() == count
	})
}

// clickDunst clicks the yellow lamp of the one notification, once it is drawn.
func clickDunst(w *rig.World, d *rig.Desktop) {
	awaitDunstShows(w, 1)
	var lamp image.Point
	w.Until("the notification is drawn", func() bool {
		screen := d.Screenshot("notification")
		for lamp.Y = 600; lamp.Y < 760; lamp.Y += 4 {
			for lamp.X = 800; lamp.X < 1270; lamp.X += 4 {
				if rig.ColourOf(screen, image.Rectangle{lamp, lamp.Add(image.Pt(4, 4))}) == rig.Yellow {
					return true
				}
			}
		}
		return false
	})
	x, y := fmt.Sprint(lamp.X), fmt.Sprint(lamp.Y)
	d.Xdotool("mousemove", x, y, "mousemove_relative", "5", "5", "click", "1")
}

// awaitAlertDecision waits until `explain` gives the reason.
func awaitAlertDecision(w *rig.World, session, pattern string) {
	w.Until("explain says "+pattern, func() bool {
		return regexp.MustCompile(pattern).MatchString(w.Run("agentlight", "explain", session))
	})
}

// startAlerts starts a daemon and waits until it has taken stock, after which events are news.
func startAlerts(w *rig.World) *rig.Process { return awaitAlerts(w, w.Daemon()) }

func awaitAlerts(w *rig.World, daemon *rig.Process) *rig.Process {
	probe := w.StandIn("probe")
	w.Until("the daemon decides on alerts", func() bool {
		probe.Send("UserPromptSubmit", "Stop", "UserPromptSubmit")
		return strings.Contains(w.Run("agentlight", "explain", probe.ID), "notify")
	})
	probe.Kill()
	w.Reaches(probe.ID, rig.Gone)
	return daemon
}

// notifyHook has the pane's own shell play Claude Code.
func notifyHook(p *rig.Pane, events ...string) {
	payload := fmt.Sprintf(`{"session_id":"%s","cwd":"/srv/api","tool_name":"Bash"}`, p.Session)
	p.Enter(fmt.Sprintf(`for e in %s; do echo '%s' | CLAUDE_PID=$$ agentlight-hook claude $e; done`, strings.Join(events, " "), payload))
}

// notifyTerminal opens an xterm on the pane's tmux session.
func notifyTerminal(w *rig.World, p *rig.Pane) {
	w.Start("xterm", "-T", "agents", "-e", "tmux", "attach", "-t", p.Session)
	w.Until("tmux is attached", func() bool { return w.Tmux("list-clients", "-F", "#{pane_id}") == p.ID })
	awaitNotifyWindow(w, "agents")
}

func awaitNotifyWindow(w *rig.World, title string) {
	w.Until("the active window is "+title, func() bool {
		active, _ := w.Try("xdotool", "getactivewindow", "getwindowname")
		return strings.TrimSpace(active) == title
	})
}

func TestAClickOnANotificationLandsInTheAgentsPane(t *testing.T) {
	for name, start := range map[string]func(*rig.World, ...rig.Without) *rig.Desktop{"X11": (*rig.World).X11, "sway": (*rig.World).Sway} {
		t.Run(name, func(t *testing.T) {
			rig.Need(t, "xterm")
			t.Parallel()
			w := rig.New(t)
			desktop := start(w, rig.NoPanel)
			log := overhearNotifications(t, w)
			w.Run("agentlight", "install", "claude")
			attached, claude := w.Pane(), w.Agent("claude", rig.Launch{})
			w.Tmux("new-window", "-t", claude.Session+":", "cat") // the agent's is not even its session's current window
			notifyTerminal(w, attached)
			w.Start("xterm", "-T", "editor", "-e", "cat")
			awaitNotifyWindow(w, "editor")
			startAlerts(w)

			claude.Prompt("RUN touch approved")
			claude.AwaitDialog()
			// On a busy machine the hook, which names the tool, can come after the notification.
			w.Until("the request is announced, once", func() bool {
				all := log.all()
				return len(all) == 1 && regexp.MustCompile(`^api needs permission \| \w+ · Claude Code( · Bash)?$`).MatchString(all[0])
			})
			awaitNotifyWindow(w, "editor")
			clickDunst(w, desktop)
			w.Until("tmux shows the agent", func() bool { return w.Tmux("list-clients", "-F", "#{pane_id}") == claude.ID })
			awaitNotifyWindow(w, "agents")
			w.Until("the event is read", func() bool { return strings.Contains(w.Run("agentlight", "inbox", "--json"), `"unread":0`) })
			w.Reaches("claude", status.AwaitingInput)
		})
	}
}

func TestTheFocusedPaneGetsNoNotification(t *testing.T) {
	t.Parallel()
	rig.Need(t, "xterm")
	w := rig.New(t)
	w.X11(rig.NoPanel)
	log := overhearNotifications(t, w)
	watched, hidden := w.Pane(), w.Pane()
	notifyTerminal(w, watched)
	startAlerts(w)

	notifyHook(watched, "UserPromptSubmit", "PreToolUse", "PermissionRequest")
	id := w.Reaches("api", status.AwaitingInput).ID
	awaitAlertDecision(w, id, "notify.*you were looking at its pane")
	w.Until("the event is read", func() bool { return strings.Contains(w.Run("agentlight", "inbox", "--json"), `"unread":0`) })

	notifyHook(hidden, "UserPromptSubmit", "PreToolUse", "PermissionRequest")
	log.await("api (tmux " + hidden.ID + ") needs permission | Claude Code · Bash")
	awaitDunstShows(w, 1)
	notifyHook(hidden, "PostToolUse")
	awaitDunstShows(w, 0)
}

func TestNotificationsAreLiteralPrivateOnRequestAndNeverReplayed(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	desktop := w.X11(rig.NoPanel)
	log := overhearNotifications(t, w)
	daemon := startAlerts(w)
	ask := func(project string) *rig.StandIn {
		s := w.StandIn(project)
		s.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
		return s
	}

	first := w.StandIn("<b>R&D")
	first.Send("UserPromptSubmit")
	if err := first.Hook("PermissionRequest", map[string]any{"tool_name": "<i>R&D"}).Run(); err != nil {
		t.Fatal(err)
	}
	sent := []string{"<b>R&D needs permission | Claude Code · &lt;i&gt;R&amp;D"} // only a body is read as markup
	log.await(sent...)
	awaitDunstShows(w, 1)
	daemon.Stop()
	awaitDunstShows(w, 0) // nobody would answer a click
	daemon = startAlerts(w)
	awaitAlertDecision(w, first.ID, "notify.*already there when agentlight started")

	w.Run("agentlight", "notify", "mute", "1h")
	awaitAlertDecision(w, ask("muted").ID, "notify.*alerts are muted")
	w.Run("agentlight", "notify", "unmute")

	// A stopped daemon is as near to a suspend as a test can get.
	if err := syscall.Kill(daemon.PID, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	missed := ask("missed")
	w.Holds("nothing is sent", 11*time.Second, log.are(sent...))
	if err := syscall.Kill(daemon.PID, syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	awaitAlertDecision(w, missed.ID, "notify.*began long before")

	desktop.Notifier.Stop()
	desktop.StartNotifier()
	w.Set("notify.private", "true")
	w.Until("the daemon has the setting", func() bool {
		return strings.Contains(w.ReadFile(w.Dirs.State+"/inbox-snapshot.json"), "An agent needs you")
	})
	ask("secret")
	log.await(append(sent, "An agent needs you | ")...)

	// This session has no terminal to go to.
	clickDunst(w, desktop)
	w.Until("the failed jump is explained", func() bool {
		all := log.all()
		return len(all) == 3 && strings.HasPrefix(all[2], "Cannot jump") && !strings.Contains(all[2], "secret")
	})
}

func TestTheTrayKeepsNotifyingWithNoPanel(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.X11(rig.NoPanel)
	log := overhearNotifications(t, w)
	awaitAlerts(w, w.Start("agentlight", "tray"))
	w.StandIn("api").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	w.Until("the request is announced", func() bool { return slices.Contains(log.all(), "api needs permission | Claude Code · Bash") })
}

func TestAStopAndItsIdleRemindersAreOneAlert(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.X11(rig.NoPanel)
	log := overhearNotifications(t, w)
	w.Set("notify.private", "true") // keeps the length of the run out of the comparison
	startAlerts(w)
	s := w.StandIn("api")
	s.Send("UserPromptSubmit")
	w.Holds("nothing is sent while it works", 16*time.Second, log.are())
	s.Send("Stop")
	remind := func() {
		if err := s.Hook("Notification", map[string]any{"notification_type": "idle_prompt"}).Run(); err != nil {
			t.Fatal(err)
		}
	}
	remind()
	log.await("An agent needs you | ")
	remind()
	w.Holds("no more is sent", 2*time.Second, log.are("An agent needs you | "))
	decisions, inbox := w.Run("agentlight", "explain", s.ID), w.Run("agentlight", "inbox", "--json")
	if strings.Count(decisions, "long turn finished") != 1 || strings.Contains(decisions, "10 seconds") || !strings.Contains(inbox, `"unread":1,`) {
		t.Errorf("want one completion:\n%s\n%s", decisions, inbox)
	}
}

func TestARemoteRequestIsAnnouncedOnceAndWithdrawn(t *testing.T) {
	t.Parallel()
	here, there := rig.New(t), rig.New(t)
	link := remoteHost(t, here, there, rig.Bin())
	here.X11(rig.NoPanel)
	log := overhearNotifications(t, here)
	there.StandIn("old").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	startAlerts(here)
	here.Run("agentlight", "remote", "add", "box")
	const atConnect = "notify.*already there when its host connected"
	awaitAlertDecision(here, here.Reaches("old", status.AwaitingInput).ID, atConnect)

	api := there.StandIn("<i>api")
	api.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	sent := []string{"<i>api needs permission | Claude Code · box · Bash"}
	log.await(sent...)
	awaitDunstShows(here, 1)
	api.Send("PostToolUse")
	awaitDunstShows(here, 0)

	// A lost host takes its notification along, and its return replays nothing.
	there.StandIn("web").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	sent = append(sent, "web needs permission | Claude Code · box · Bash")
	log.await(sent...)
	awaitDunstShows(here, 1)
	link.set(true, false)
	awaitDunstShows(here, 0)
	link.set(false, false)
	awaitAlertDecision(here, here.Reaches("web", status.AwaitingInput).ID, atConnect)
	here.Until("the two open requests are unread, and none is doubled", func() bool {
		inbox := here.Run("agentlight", "inbox", "--all", "--json")
		return strings.Contains(inbox, `"unread":2,`) && strings.Count(inbox, `"host":"box"`) == 3
	})
	log.await(sent...)
}

func TestARequestOutlastsAStalledNotificationService(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	desktop := w.X11(rig.NoPanel)
	startAlerts(w)
	signal := func(s syscall.Signal) {
		if err := syscall.Kill(desktop.Notifier.PID, s); err != nil {
			t.Fatal(err)
		}
	}
	signal(syscall.SIGSTOP)
	w.StandIn("api").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	w.Until("the problem is listed", func() bool { p := w.Status().Problems; return len(p) == 1 && p[0].Source == "notifications" })
	signal(syscall.SIGCONT)
	w.Until("the problem is over", func() bool { return len(w.Status().Problems) == 0 })
	awaitDunstShows(w, 1)
}
