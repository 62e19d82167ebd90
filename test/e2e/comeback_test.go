//go:build e2e && linux

package e2e

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/status"
	"agentlight/test/rig"
)

func TestANewTrayReplacesOneWhoseDesktopIsGone(t *testing.T) {
	for name, change := range map[string]func(*rig.World, *rig.Desktop) *rig.Desktop{
		"display and bus": func(w *rig.World, d *rig.Desktop) *rig.Desktop { d.EndDisplay(); w.StopBus(); return w.X11() },
		"display": func(w *rig.World, d *rig.Desktop) *rig.Desktop {
			d.StopPanel()
			d.EndDisplay()
			return w.X11(rig.NoNotifier)
		},
		"bus": func(w *rig.World, d *rig.Desktop) *rig.Desktop {
			d.StopPanel()
			w.StopBus()
			w.Bus()
			d.StartPanel()
			return d
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			desktop := w.X11()
			w.Set("popin.on", "never")
			w.StandIn("api").Send("UserPromptSubmit")
			old := w.Start("agentlight", "tray")
			w.Until("the icon is green", func() bool { return desktop.IconColour() == rig.Green })

			desktop = change(w, desktop)
			if !old.Running() {
				t.Fatalf("the tray ended unasked, and its pushes with it: %s", old.Output())
			}
			next := w.Start("agentlight", "tray")
			if code := old.ExitCode(); code != 0 {
				t.Errorf("the old tray ended with %d", code)
			}
			w.Until("the new tray shows the light", func() bool { return desktop.IconColour() == rig.Green })
			if _, err := w.Try("agentlight", "tray"); err == nil || !strings.Contains(err.Error(), "already running") || !next.Running() {
				t.Errorf("a start beside a tray with a desktop gave %v", err)
			}
		})
	}
}

func TestAnOpenRequestsNotificationOutlivesItsService(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	desktop := w.X11(rig.NoPanel)
	startAlerts(w)
	ask := func(project string, shown uint32) *rig.StandIn {
		s := w.StandIn(project)
		s.Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
		awaitDunstShows(w, shown)
		return s
	}
	ask("dismissed", 1)
	w.Run("dunstctl", "close-all")
	awaitDunstShows(w, 0)
	ask("open", 1)
	answered := ask("answered", 2)
	log := overhearNotifications(t, w)
	const open = "open needs permission | Claude Code · Bash"

	desktop.Notifier.Kill()
	answered.Send("PostToolUse")
	w.Reaches(answered.ID, status.Thinking)
	desktop.StartNotifier()
	log.await(open)
	w.Holds("no other comes back", 2*rig.Hold, log.are(open))
	awaitDunstShows(w, 1)

	desktop.Notifier.Kill()
	w.StopBus()
	log = overhearNotifications(t, w)
	desktop.StartNotifier()
	log.await(open)
}

// startLocker plays a screen locker. It ends without a word when its connection is closed.
func startLocker(t *testing.T, w *rig.World) (conn *dbus.Conn, lock func(bool)) {
	const name, path = "org.freedesktop.ScreenSaver", "/org/freedesktop/ScreenSaver"
	var active atomic.Bool
	conn, err := dbus.Connect(w.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	if err == nil {
		t.Cleanup(func() { _ = conn.Close() })
		err = conn.ExportMethodTable(map[string]any{"GetActive": func() (bool, *dbus.Error) { return active.Load(), nil }}, path, name)
	}
	if err == nil {
		_, err = conn.RequestName(name, dbus.NameFlagDoNotQueue)
	}
	if err != nil {
		t.Fatal(err)
	}
	return conn, func(on bool) {
		active.Store(on)
		if err := conn.Emit(path, name+".ActiveChanged", on); err != nil {
			t.Fatal(err)
		}
	}
}

func TestALockerThatEndsWithoutAWordLeavesNobodyAway(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.X11(rig.NoPanel)
	w.StandIn("api").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	w.Daemon()
	for _, crash := range []func(*dbus.Conn){func(locker *dbus.Conn) { _ = locker.Close() }, func(*dbus.Conn) { w.StopBus() }} {
		locker, lock := startLocker(t, w)
		lock(true)
		awaitAway(w, true)
		crash(locker)
		awaitAway(w, false)
	}
}

func TestNotificationsArePrivateWhileTheScreenIsLocked(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.X11(rig.NoPanel)
	log := overhearNotifications(t, w)
	_, lock := startLocker(t, w)
	startAlerts(w)
	const before, during, private = "before needs permission | Claude Code · Bash", "during needs permission | Claude Code · Bash", "An agent needs you | "
	w.StandIn("before").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	log.await(before)

	lock(true)
	sent := []string{before, private}
	log.await(sent...)
	w.StandIn("during").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	sent = append(sent, private)
	log.await(sent...)

	lock(false)
	log.await(slices.Concat(sent, []string{before, during})...)
	awaitDunstShows(w, 2) // each took the place of its own
}

func TestALockerThatTellsNoBusIsNoticed(t *testing.T) {
	t.Parallel()
	rig.Need(t, "i3lock")
	w := rig.New(t)
	w.X11(rig.NoPanel)
	log := overhearNotifications(t, w)
	startAlerts(w)
	const before, during, private = "before needs permission | Claude Code · Bash", "during needs permission | Claude Code · Bash", "An agent needs you | "
	w.StandIn("before").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	log.await(before)

	locker := w.Start("i3lock", "--nofork")
	log.await(before, private)
	w.StandIn("during").Send("UserPromptSubmit", "PreToolUse", "PermissionRequest")
	log.await(before, private, private)
	awaitAway(w, true)

	locker.Kill()
	log.await(before, private, private, before, during)
	awaitAway(w, false)
}
