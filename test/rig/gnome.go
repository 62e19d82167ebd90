//go:build linux

package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/godbus/dbus/v5"
)

// nested prepares a Wayland desktop that draws into an Xvfb, through which Xdotool reaches
// it. Unlike the others it shares the user's home, where it finds what agentlight installs.
func (w *World) nested(name string, monitors int, services ...string) *Desktop {
	w.t.Helper()
	d := &Desktop{w: w, input: w.startScreens(monitors)}
	d.shooter = []string{"import", "-display", d.input, "-silent", "-window", "root", "-quality", "10", "png24:-"}
	for _, service := range services {
		if text, err := os.ReadFile("/usr/share/dbus-1/services/" + service + ".service"); err == nil {
			w.WriteFile(filepath.Join(w.Root, "services", service+".service"), string(text))
		}
	}
	system := "unix:path=" + filepath.Join(w.Getenv("XDG_RUNTIME_DIR"), "system")
	config := w.WriteFile(filepath.Join(w.Root, "system.conf"), fmt.Sprintf(busConfig, system, w.mkdir(w.Root, "no-services")))
	w.Start("dbus-daemon", "--nofork", "--config-file="+config)
	for variable, value := range map[string]string{
		"DBUS_SYSTEM_BUS_ADDRESS": system, "XDG_SESSION_TYPE": "wayland", "XDG_CURRENT_DESKTOP": name,
		"LIBGL_ALWAYS_SOFTWARE": "1", "NO_AT_BRIDGE": "1", "GTK_A11Y": "none", "GIO_USE_VFS": "local",
	} {
		w.Setenv(variable, value)
	}
	w.shareWithServices("HOME", "GSETTINGS_BACKEND")
	return d
}

// shareWithServices hands the world's variables to what the bus starts from now on.
func (w *World) shareWithServices(names ...string) {
	w.t.Helper()
	variables := map[string]string{}
	for _, name := range names {
		variables[name] = w.Getenv(name)
	}
	w.check(w.Bus().BusObject().Call("org.freedesktop.DBus.UpdateActivationEnvironment", 0, variables).Err)
}

// GNOME prepares stock GNOME on Wayland with so many monitors. LogIn starts it.
func (w *World) GNOME(monitors int) *Desktop {
	w.t.Helper()
	Need(w.t, "Xvfb", "gnome-shell", "gjs", "gsettings", "Xwayland", "xdotool", "import")
	w.Setenv("GSETTINGS_BACKEND", "dconf")
	d := w.nested("GNOME", monitors, "ca.desrt.dconf", "org.gnome.Shell.Notifications", "org.gnome.ScreenSaver", "org.gnome.Terminal")
	w.Setenv("MUTTER_DEBUG_DUMMY_MODE_SPECS", "1280x800")
	w.Setenv("MUTTER_DEBUG_NUM_DUMMY_MONITORS", fmt.Sprint(monitors))
	w.WriteFile(".local/share/gnome-shell/lock-warning-shown", "")
	for _, setting := range []string{
		"org.gnome.shell welcome-dialog-last-shown-version '999'", "org.gnome.desktop.background picture-options none",
		// Each frame is drawn in software.
		"org.gnome.desktop.interface enable-animations false", "org.gnome.desktop.interface cursor-blink false",
		"org.gnome.desktop.interface enable-hot-corners false",
	} {
		w.Run("gsettings", append([]string{"set"}, strings.Fields(setting)...)...)
	}
	return d.finish([]Without{NoPanel, NoNotifier})
}

// LogIn starts GNOME Shell as the Panel, after ending the one that runs.
func (d *Desktop) LogIn() {
	w := d.w
	w.t.Helper()
	if d.Panel != nil {
		d.Panel.Stop()
		_ = os.Remove(w.Getenv("XAUTHORITY")) // the shell may have done so
	}
	for _, variable := range []string{"WAYLAND_DISPLAY", "XAUTHORITY"} {
		w.Setenv(variable, "")
	}
	w.Setenv("DISPLAY", d.input)
	d.Panel = w.Start("gnome-shell", "--nested", "--wayland", "--wayland-display=wayland-0", "--sm-disable")
	w.Until("GNOME Shell has started", func() bool { return strings.Contains(d.Panel.Output(), "GNOME Shell started") })
	w.awaitName("org.freedesktop.Notifications")
	shell := w.Bus().Object("org.gnome.Shell", "/org/gnome/Shell")
	w.Until("the overview has closed", func() bool {
		open := true
		_ = shell.SetProperty("org.gnome.Shell.OverviewActive", dbus.MakeVariant(false)) // the next line tells
		return shell.StoreProperty("org.gnome.Shell.OverviewActive", &open) == nil && !open
	})
	// The click takes away a banner about running as root.
	d.Xdotool("mousemove", "640", "60", "sleep", "0.5", "click", "1", "mousemove", "20", "780") // in a bare Xvfb the keyboard follows the pointer
	cookies, _ := filepath.Glob(filepath.Join(w.Getenv("XDG_RUNTIME_DIR"), ".mutter-Xwaylandauth.*"))
	display := regexp.MustCompile(`public X11 display (:\d+)`).FindStringSubmatch(d.Panel.Output())
	if len(cookies) != 1 || display == nil {
		w.t.Fatalf("GNOME Shell has the X11 displays %q and the cookies %q", display, cookies)
	}
	w.Setenv("WAYLAND_DISPLAY", "wayland-0")
	w.Setenv("DISPLAY", display[1])
	w.Setenv("XAUTHORITY", cookies[0])
	w.shareWithServices("WAYLAND_DISPLAY", "DISPLAY", "XAUTHORITY")
}
