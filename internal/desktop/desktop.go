// Package desktop reaches the session bus, and says what a session has and lacks. The packages
// below it each use one part of the desktop. None of them starts a bus or a service.
package desktop

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"agentlight/internal/advice"
)

// What a session can lack. Each message ends with the next step, but for ErrNoTray, whose cure NoTray adds.
var (
	ErrNoDisplay = advice.New("there is no display", "start agentlight inside your desktop session for the tray and the pop-in")
	ErrNoBus     = advice.New("there is no D-Bus session bus, which the tray icon and notifications need",
		"start your desktop with dbus-run-session, or set DBUS_SESSION_BUS_ADDRESS")
	ErrNoTray          = advice.New("no panel shows tray icons", "the icon will appear as soon as one does")
	ErrNoNotifications = advice.New("no notification service is running", "start one, such as dunst or mako")
)

// Report holds nil for each part that is there, and otherwise what is wrong.
// macOS and Windows need no bus, and have the rest whenever they have a display.
type Report struct {
	Display, Bus, Tray, Notifications error
}

// Probe looks at the session once. It takes a few seconds at most.
func Probe() Report {
	var r Report
	if !HasDisplay() {
		r.Display = ErrNoDisplay
	}
	if !UsesBus {
		r.Tray, r.Notifications = r.Display, r.Display
		return r
	}
	conn, err := SessionBus()
	if err != nil {
		r.Bus, r.Tray, r.Notifications = err, err, err
		return r
	}
	defer func() { _ = conn.Close() }()
	if !HasOwner(conn, TrayWatcher) && !HasOwner(conn, ShellExtension) {
		r.Tray = NoTray()
	}
	if !HasOwner(conn, NotificationService) && !activatable(conn, NotificationService) {
		r.Notifications = ErrNoNotifications
	}
	return r
}

// NoTray returns ErrNoTray with this desktop's cure.
func NoTray() error {
	if OnGNOME() {
		return Lack{Cure: ShellCure(), Cause: ErrNoTray}
	}
	return Lack{Cure: CureTray, Cause: ErrNoTray}
}

// UsesBus says whether this system's tray and notifications go through D-Bus.
const UsesBus = runtime.GOOS != "darwin" && runtime.GOOS != "windows"

// HasDisplay reports whether the environment names a place to open a window.
func HasDisplay() bool {
	if UsesBus {
		return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	}
	// A login over SSH is outside the window server's session.
	return os.Getenv("SSH_CONNECTION") == ""
}

// Is reports whether XDG_CURRENT_DESKTOP lists a name, given in lower case.
func Is(getenv func(string) string, name string) bool {
	return slices.Contains(strings.Split(strings.ToLower(getenv("XDG_CURRENT_DESKTOP")), ":"), name)
}
