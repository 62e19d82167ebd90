package presence

import (
	"context"
	"strings"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
	"agentlight/internal/subprocess"
)

var screenSavers = []string{
	"org.freedesktop.ScreenSaver", "org.gnome.ScreenSaver", "org.xfce.ScreenSaver", "org.mate.ScreenSaver",
	"org.cinnamon.ScreenSaver",
}

// ScreenLocked reports whether a screen saver says that it covers the desktop, behind
// which a window stays active. The lock screens of macOS and Windows take the focus.
// No answer in time counts as locked: a needless alert is better than a lost one.
func ScreenLocked(ctx context.Context) bool {
	if !desktop.UsesBus {
		return false
	}
	conn, err := desktop.SessionBus()
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	for _, name := range screenSavers {
		var active bool
		path := dbus.ObjectPath("/" + strings.ReplaceAll(name, ".", "/"))
		if conn.Object(name, path).CallWithContext(ctx, name+".GetActive", dbus.FlagNoAutoStart).Store(&active) == nil && active {
			return true
		}
	}
	return ctx.Err() != nil
}
