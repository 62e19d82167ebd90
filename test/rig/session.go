//go:build linux

package rig

import (
	"cmp"
	"path/filepath"
)

// This file runs the desktops' own session managers, which are what reads the user's autostart entries.

const xfceSession = `<channel name="xfce4-session" version="1.0">
  <property name="general" type="empty"><property name="FailsafeSessionName" type="string" value="Rig"/></property>
  <property name="startup" type="empty">
    <property name="ssh-agent" type="empty"><property name="enabled" type="bool" value="false"/></property>
    <property name="gpg-agent" type="empty"><property name="enabled" type="bool" value="false"/></property>
  </property>
  <property name="sessions" type="empty">
    <property name="Rig" type="empty">
      <property name="IsFailsafe" type="bool" value="true"/>
      <property name="Count" type="int" value="2"/>
      <property name="Client0_Command" type="array"><value type="string" value="xfwm4"/><value type="string" value="--vblank=off"/></property>
      <property name="Client1_Command" type="array"><value type="string" value="xfce4-panel"/></property>
    </property>
  </property>
</channel>`

// LogInToXfce is X11 under xfce4-session. It first ends the display and the bus of an earlier desktop.
func (w *World) LogInToXfce() *Desktop {
	w.t.Helper()
	Need(w.t, "xfce4-session")
	if earlier := w.desktop; earlier != nil {
		earlier.Panel.Stop()
		earlier.EndDisplay()
		w.StopBus()
	}
	w.desktopConfig("xfce4/xfconf/xfce-perchannel-xml/xfce4-session.xml", xfceSession)
	d := w.xfceDisplay().finish([]Without{NoPanel})
	d.Panel = w.startSession("xfce4-session")
	w.awaitName(trayWatcher)
	return d
}

// StartGNOMESession runs gnome-session beside the shell that LogIn has started.
func (d *Desktop) StartGNOMESession() {
	w := d.w
	w.t.Helper()
	Need(w.t, "gnome-session")
	w.WriteFile(filepath.Join(w.Root, "xdg/gnome-session/sessions/rig.session"), "[GNOME Session]\nName=Rig\nRequiredComponents=\n")
	w.startSession("/usr/libexec/gnome-session-binary", "--builtin", "--disable-acceleration-check", "--session=rig")
}

// startSession hides the system's own autostart entries, and the programs under test from PATH, as a login does.
func (w *World) startSession(name string, args ...string) *Process {
	w.t.Helper()
	cmd := w.Command(name, args...)
	cmd.Dir = w.Home
	cmd.Env = append(cmd.Env, "XDG_CONFIG_DIRS="+w.mkdir(w.Root, "xdg"), "PATH=/usr/bin:/bin", "NO_AT_BRIDGE=1", "GIO_USE_VFS=local",
		"DBUS_SYSTEM_BUS_ADDRESS="+cmp.Or(w.Getenv("DBUS_SYSTEM_BUS_ADDRESS"), "unix:path="+filepath.Join(w.Root, "no-system-bus")))
	return w.StartCommand(cmd)
}
