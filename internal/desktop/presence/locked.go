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

// LockChanges matches the signals after which ScreenLocked may have another answer. A locker that crashes
// says nothing, so the coming and going of each one's name is among them. WatchLockers covers those that use no bus.
func LockChanges() (matches [][]dbus.MatchOption) {
	for _, name := range screenSavers {
		matches = append(matches, desktop.OwnerChanges(name), []dbus.MatchOption{dbus.WithMatchInterface(name), dbus.WithMatchMember("ActiveChanged")})
	}
	return matches
}

// ScreenLocked reports whether a lock or a screen saver covers the desktop, behind which a window may stay active.
// No answer in time counts as locked: a needless alert is better than a lost one.
func ScreenLocked(ctx context.Context) bool {
	if !desktop.UsesBus {
		return nativelyLocked()
	}
	_, found := runningLocker()
	return found || lockedOnBus(ctx)
}

func lockedOnBus(ctx context.Context) bool {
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
