//go:build linux

package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// XWayland admits only its own account unless told otherwise, and forgets that if it restarts.
const swayConfig = `swaybg_command -
output * mode 1280x800
focus_follows_mouse no
xwayland force
exec xhost +si:localuser:root && echo $WAYLAND_DISPLAY $DISPLAY $SWAYSOCK >$HOME/ready
`

// nobody runs sway when the tests run as root, which sway refuses.
const nobody = 65534

// Sway starts a Wayland desktop: sway with XWayland, and waybar. sway draws
// into an Xvfb, through which Xdotool reaches its pointer and keyboard.
func (w *World) Sway(without ...Without) *Desktop {
	w.t.Helper()
	Need(w.t, "Xvfb", "sway", "Xwayland", "xhost", "waybar", "dunst", "xdotool", "grim")
	d := &Desktop{w: w, input: w.startXvfb(), panel: []string{"waybar"}, shooter: []string{"grim", "-l", "1", "-"}}

	// Not under TMPDIR, which the other account may be unable to reach.
	home, err := os.MkdirTemp("/tmp", "sway")
	w.check(err)
	w.outside = append(w.outside, home)
	config := filepath.Join(home, "config")
	w.check(os.WriteFile(config, []byte(swayConfig), 0o644))
	cmd := w.Command("sway", "--config", config)
	cmd.Dir = home
	cmd.Env = append(cmd.Env, "HOME="+home, "XDG_RUNTIME_DIR="+home, "TMPDIR="+home, "PATH=/usr/local/bin:/usr/bin:/bin",
		"DISPLAY="+d.input, "WLR_BACKENDS=x11", "WLR_RENDERER=pixman")
	if os.Getuid() == 0 {
		w.check(os.Chown(home, nobody, nobody))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	w.StartCommand(cmd)
	ready := filepath.Join(home, "ready")
	w.Until("sway is ready", func() bool { return strings.HasSuffix(w.ReadFile(ready), "\n") })

	var wayland, xwayland, control string
	_, err = fmt.Sscan(w.ReadFile(ready), &wayland, &xwayland, &control)
	w.check(err)
	w.check(os.Symlink(filepath.Join(home, wayland), filepath.Join(w.Getenv("XDG_RUNTIME_DIR"), wayland)))
	w.Setenv("WAYLAND_DISPLAY", wayland)
	w.Setenv("DISPLAY", xwayland)
	w.Setenv("SWAYSOCK", control)
	w.Setenv("XDG_SESSION_TYPE", "wayland")
	w.Setenv("XDG_CURRENT_DESKTOP", "sway")
	w.desktopConfig("waybar/config", `{"height": 32, "layer": "top", "tray": {"icon-size": 22}, "modules-right": ["tray"]}`)
	w.desktopConfig("waybar/style.css", "#waybar { background: #303030; }\n#tray { margin-right: 6px; }\n")
	w.Bus()
	return d.finish(without)
}
