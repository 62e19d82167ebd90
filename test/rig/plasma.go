//go:build linux

package rig

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Plasma starts KDE Plasma on Wayland, with its stock panel at the bottom.
func (w *World) Plasma() *Desktop {
	w.t.Helper()
	Need(w.t, "Xvfb", "kwin_wayland", "plasmashell", "Xwayland", "xdotool", "xset", "import")
	version := "6"
	if _, err := exec.LookPath("kded6"); err != nil {
		version = "5"
	}
	for variable, value := range map[string]string{
		"KDE_FULL_SESSION": "true", "KDE_SESSION_VERSION": version, "KDE_DEBUG": "1", "KWIN_COMPOSE": "Q", "QT_QUICK_BACKEND": "software",
	} {
		w.Setenv(variable, value)
	}
	d := w.nested("KDE", 1, "org.kde.ActivityManager", "org.kde.kglobalaccel")
	w.Run("xset", "-display", d.input, "r", "off") // KWin would take the repeats of a held key for new presses
	w.WriteFile(".config/kdeglobals", "[KDE]\nAnimationDurationFactor=0\n")
	w.WriteFile(".config/kscreenlockerrc", "[Daemon]\nAutolock=false\n")

	// A container may refuse the packaged KWin for its file capability, which a copy lacks.
	packaged, _ := exec.LookPath("kwin_wayland")
	kwin := filepath.Join(w.mkdir(w.Root, "kwin"), "kwin_wayland")
	w.Run("cp", packaged, kwin)
	told := filepath.Join(w.Root, "xwayland")
	tell := w.WriteFile(told+".sh", fmt.Sprintf("#!/bin/sh\necho $DISPLAY >%s\n", told))
	cmd := w.Command(kwin, "--x11-display", d.input, "--width", "1280", "--height", "800", "--socket", "wayland-0", "--xwayland", tell)
	cmd.Env = append(cmd.Env, "DISPLAY="+d.input)
	w.Setenv("WAYLAND_DISPLAY", "wayland-0")
	w.Setenv("QT_QPA_PLATFORM", "wayland")
	w.shareWithServices("WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
	w.StartCommand(cmd)
	w.Until("KWin has started XWayland", func() bool { return strings.HasSuffix(w.ReadFile(told), "\n") })
	w.Setenv("DISPLAY", strings.TrimSpace(w.ReadFile(told)))
	w.awaitName("org.kde.KWin")
	d.Xdotool("mousemove", "20", "700") // in a bare Xvfb the keyboard follows the pointer

	w.Start("kded" + version)
	w.awaitName("org.kde.kded" + version)
	d.Panel = w.Start("plasmashell", "--no-respawn")
	for _, name := range []string{trayWatcher, "org.freedesktop.Notifications", fmt.Sprint("org.kde.StatusNotifierHost-", d.Panel.PID)} {
		w.awaitName(name)
	}
	return d.finish([]Without{NoPanel, NoNotifier})
}
