package presence

import (
	"context"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
	"agentlight/internal/subprocess"
)

const (
	getProperty       = "org.freedesktop.DBus.Properties.Get"
	notificationsPath = "/org/freedesktop/Notifications"
	swayncControl     = "org.erikreider.swaync.cc"
	dconfWriter       = "ca.desrt.dconf.Writer"
)

// disturbQuestions each answer true under one notification service's do-not-disturb.
var disturbQuestions = []struct {
	name   string
	path   dbus.ObjectPath
	method string
	args   []any
}{
	{desktop.NotificationService, notificationsPath, getProperty, []any{desktop.NotificationService, "Inhibited"}}, // Plasma
	{desktop.NotificationService, notificationsPath, getProperty, []any{"org.dunstproject.cmd0", "paused"}},
	{"org.xfce.Xfconf", "/org/xfce/Xfconf", "org.xfce.Xfconf.GetProperty", []any{"xfce4-notifyd", "/do-not-disturb"}},
	{swayncControl, "/org/erikreider/swaync/cc", swayncControl + ".GetDnd", nil},
}

func doNotDisturb(ctx context.Context) bool {
	conn, err := desktop.SessionBus()
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	for _, q := range disturbQuestions {
		var on bool
		err := conn.Object(q.name, q.path).CallWithContext(ctx, q.method, dbus.FlagNoAutoStart, q.args...).Store(&on)
		if err == nil && on {
			return true
		}
	}
	return false
}

// gnomeBanners is GNOME's do-not-disturb. Only a child process can read it, so
// the answer is kept until dconf reports a change.
type gnomeBanners struct{ known, hidden atomic.Bool }

func (b *gnomeBanners) off(ctx context.Context) bool {
	if desktop.Is(os.Getenv, "gnome") && !b.known.Swap(true) {
		shown, err := subprocess.Program{Name: "gsettings", Args: []string{"get", "org.gnome.desktop.notifications", "show-banners"}}.Output(ctx)
		b.hidden.Store(strings.TrimSpace(shown) == "false")
		if err != nil {
			b.known.Store(false)
		}
	}
	return b.hidden.Load()
}

// listenOnBus hears of a change in the lock or in do-not-disturb.
func (s *Sensor) listenOnBus(ready func()) {
	matches := [][]dbus.MatchOption{
		{dbus.WithMatchObjectPath(notificationsPath), dbus.WithMatchMember("PropertiesChanged")},
		desktop.OwnerChanges(desktop.NotificationService),
		{dbus.WithMatchInterface("org.xfce.Xfconf"), dbus.WithMatchArg(0, "xfce4-notifyd"), dbus.WithMatchArg(1, "/do-not-disturb")},
		{dbus.WithMatchInterface(swayncControl)},
		{dbus.WithMatchInterface(dconfWriter), dbus.WithMatchArgPath(0, "/org/gnome/desktop/notifications/show-banners")},
	}
	matches = append(matches, LockChanges()...)
	s.banners.known.Store(false)
	_ = desktop.WithSignals(s.life, matches, func(_ *dbus.Conn, signals <-chan *dbus.Signal) error {
		ready()
		for signal := range signals {
			if signal.Name == dconfWriter+".Notify" {
				s.banners.known.Store(false)
			}
			s.changed()
		}
		s.changed() // the bus has ended, and what was on it counts no more
		return nil
	})
}

// watchMutterIdle uses GNOME's idle monitor, whose watches end with our connection.
func watchMutterIdle(ctx context.Context, after time.Duration, tell func(idle bool)) error {
	const monitor = "org.gnome.Mutter.IdleMonitor"
	return desktop.WithSignals(ctx, [][]dbus.MatchOption{desktop.OwnerChanges(monitor)}, func(conn *dbus.Conn, signals <-chan *dbus.Signal) error {
		call := func(method string, args ...any) *dbus.Call {
			return conn.Object(monitor, "/org/gnome/Mutter/IdleMonitor/Core").CallWithContext(ctx, monitor+"."+method, dbus.FlagNoAutoStart, args...)
		}
		limit := uint64(after.Milliseconds())
		var idleWatch uint32
		var idleFor uint64
		if err := call("AddIdleWatch", limit).Store(&idleWatch); err != nil {
			return err
		}
		for idle := false; ; {
			// The watch comes first, so that input just after the answer is not missed.
			if idle {
				call("AddUserActiveWatch")
			}
			if err := call("GetIdletime").Store(&idleFor); err != nil {
				return err
			}
			if !idle && idleFor >= limit {
				idle = true
				continue
			}
			tell(idleFor >= limit)
			signal, open := <-signals
			if !open || signal.Name == desktop.NameOwnerChanged {
				return io.EOF
			}
			idle = len(signal.Body) == 1 && signal.Body[0] == any(idleWatch)
		}
	})
}
