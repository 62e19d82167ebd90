// Package desktop talks to the user's desktop: its session bus, windows, notifications,
// keyring and login items. It never starts a bus or a service.
package desktop

import (
	"context"
	"errors"
	"os"
	"runtime"
)

// What a session can lack. Each message ends with the next step, but for ErrNoTray, whose cure NoTray adds.
var (
	ErrNoDisplay = errors.New("there is no display; start agentlight inside your desktop session for the tray and the pop-in")
	ErrNoBus     = errors.New("there is no D-Bus session bus, which the tray icon and notifications need; " +
		"start your desktop with dbus-run-session, or set DBUS_SESSION_BUS_ADDRESS")
	ErrNoTray          = errors.New("no panel shows tray icons; the icon will appear as soon as one does")
	ErrNoNotifications = errors.New("no notification service is running; start one, such as dunst or mako")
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
	if !HasOwner(conn, notifications) && !activatable(conn, notifications) {
		r.Notifications = ErrNoNotifications
	}
	return r
}

// NoTray returns ErrNoTray with this desktop's cure.
func NoTray() error {
	if OnGNOME() {
		return Lack{Cure: shellCure(), Cause: ErrNoTray}
	}
	return Lack{Cure: CureTray, Cause: ErrNoTray}
}

// WindowsReport holds nil for each thing that can be done with this desktop's windows, and otherwise why not.
type WindowsReport struct {
	Raise error
	Look  error // tell when the user turns to a window
}

// ProbeWindows lists the windows once, and moves none.
func ProbeWindows(ctx context.Context) WindowsReport {
	d, err := CurrentWindowManager()
	if err == nil {
		_, err = d.Windows(ctx)
	}
	r := WindowsReport{err, err}
	if err == nil && d == (gnome{}) && !ShellExtensionRuns() {
		r.Look = Lack{Cure: shellCure(), Cause: errors.New("the Window Calls extension does not tell when the focus moves")}
	}
	return r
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
