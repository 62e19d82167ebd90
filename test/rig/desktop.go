//go:build linux

package rig

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// TrayIcon is the middle of the first tray icon, on both desktops.
var TrayIcon = image.Pt(1263, 16)

const trayWatcher = "org.kde.StatusNotifierWatcher"

// Desktop is a 1280×800 screen with a window manager, a 32-pixel panel at the
// top whose tray is at the right end, and dunst at the bottom right. Commands
// that the world starts afterwards run on it.
type Desktop struct {
	// Panel and Notifier are the tray host and dunst, while they run.
	Panel, Notifier *Process

	w       *World
	input   string   // the X display that takes keys and clicks
	panel   []string // the panel's command
	shooter []string // prints a PNG of the screen
}

// Without names a part that a desktop starts without.
type Without int

// The parts that can be left out, and started later.
const (
	NoPanel Without = iota
	NoNotifier
)

// desktopCommand gives a part of the desktop another home, so that the user's
// holds only what the test and the programs under test put there.
func (w *World) desktopCommand(name string, args ...string) *exec.Cmd {
	cmd := w.Command(name, args...)
	cmd.Dir = w.mkdir(w.Root, "desktop")
	cmd.Env = append(cmd.Env, "HOME="+cmd.Dir, "NO_AT_BRIDGE=1", "GIO_USE_VFS=local", "GSETTINGS_BACKEND=memory")
	return cmd
}

func (w *World) desktopConfig(path, content string) {
	w.t.Helper()
	w.WriteFile(filepath.Join(w.Root, "desktop", ".config", path), content)
}

// startXvfb returns the name of a new display.
func (w *World) startXvfb() string { return w.startScreens(1) }

// startScreens is startXvfb with room for so many monitors side by side.
func (w *World) startScreens(monitors int) string {
	w.t.Helper()
	number, err := os.CreateTemp(w.Root, "display")
	w.check(err)
	defer number.Close()
	cmd := w.desktopCommand("Xvfb", "-displayfd", "3", "-screen", "0", fmt.Sprint(1280*monitors, "x800x24"), "-nolisten", "tcp", "-noreset", "-s", "0")
	cmd.ExtraFiles = []*os.File{number}
	w.xvfb = w.StartCommand(cmd)
	w.Until("Xvfb is ready", func() bool { return strings.HasSuffix(w.ReadFile(number.Name()), "\n") })
	return ":" + strings.TrimSpace(w.ReadFile(number.Name()))
}

func (d *Desktop) finish(without []Without) *Desktop {
	d.w.t.Helper()
	d.w.desktop = d
	// Nobody types during most tests. One about presence sets its own time.
	if !strings.Contains(d.w.ReadFile(d.w.Dirs.Settings()), "away_after") {
		d.w.Set("presence.away_after", "0s")
	}
	parts := []func(){NoPanel: d.StartPanel, NoNotifier: d.StartNotifier}
	for _, part := range without {
		parts[part] = func() {}
	}
	for _, start := range parts {
		start()
	}
	return d
}

// EndDisplay ends the X server and tells no other program, as some logouts do.
func (d *Desktop) EndDisplay() { d.w.xvfb.Stop() }

// StartPanel starts the panel and waits for its tray.
func (d *Desktop) StartPanel() {
	d.w.t.Helper()
	d.Panel = d.w.StartCommand(d.w.desktopCommand(d.panel[0], d.panel[1:]...))
	d.w.awaitName(trayWatcher)
}

// StopPanel ends the panel and waits until its tray has left the bus.
func (d *Desktop) StopPanel() {
	d.w.t.Helper()
	d.Panel.Stop()
	d.w.Until("the tray host is gone", func() bool { return !d.w.OnBus(trayWatcher) })
}

// StartNotifier starts dunst. A left click on a notification takes its action.
func (d *Desktop) StartNotifier() {
	d.w.t.Helper()
	d.w.desktopConfig("dunst/dunstrc", "[global]\norigin = bottom-right\nmarkup = full\nmouse_left_click = do_action, close_current\n")
	d.Notifier = d.w.StartCommand(d.w.desktopCommand("dunst"))
	d.w.awaitName("org.freedesktop.Notifications")
}

// Xdotool moves the pointer, clicks and types: Xdotool("mousemove", "1263", "16").
func (d *Desktop) Xdotool(args ...string) string {
	d.w.t.Helper()
	cmd := d.w.Command("xdotool", args...)
	cmd.Env = append(cmd.Env, "DISPLAY="+d.input)
	out, err := output(cmd)
	d.w.check(err)
	return strings.TrimSpace(out)
}

// Screenshot returns the screen. Unless name is empty, the picture is also kept
// as TEST-NAME.png in the folder that AGENTLIGHT_TEST_SCREENSHOTS names.
func (d *Desktop) Screenshot(name string) image.Image {
	d.w.t.Helper()
	picture, err := d.capture(name)
	d.w.check(err)
	return picture
}

func (d *Desktop) capture(name string) (image.Image, error) {
	data, err := d.w.Try(d.shooter[0], d.shooter[1:]...)
	if err != nil {
		return nil, err
	}
	if err := d.w.keepShot(name, []byte(data)); err != nil {
		return nil, err
	}
	return png.Decode(strings.NewReader(data))
}

// keepShot saves a named picture, if the user has asked for them.
func (w *World) keepShot(name string, picture []byte) error {
	dir := os.Getenv(shotsVariable)
	if dir == "" || name == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, strings.ReplaceAll(w.t.Name()+"-"+name, "/", "-")+".png"), picture, 0o644)
}
