//go:build linux

package rig

import "strings"

// One panel along the top edge: a spacer that grows, then the tray.
const xfcePanel = `<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="plugins" type="empty">
    <property name="plugin-10" type="string" value="separator">
      <property name="style" type="uint" value="0"/>
      <property name="expand" type="bool" value="true"/>
    </property>
    <property name="plugin-20" type="string" value="systray">
      <property name="square-icons" type="bool" value="true"/>
    </property>
  </property>
  <property name="panels" type="array">
    <value type="int" value="0"/>
    <property name="panel-0" type="empty">
      <property name="plugin-ids" type="array"><value type="int" value="10"/><value type="int" value="20"/></property>
      <property name="size" type="uint" value="32"/>
      <property name="length" type="uint" value="100"/>
      <property name="position-locked" type="bool" value="true"/>
      <property name="position" type="string" value="p=6;x=0;y=0"/>
    </property>
  </property>
</channel>`

// X11 starts an Xfce desktop on a display and a bus of the world's own.
func (w *World) X11(without ...Without) *Desktop {
	w.t.Helper()
	Need(w.t, "Xvfb", "xfwm4", "xfce4-panel", "dunst", "xprop", "xdotool", "import")
	d := &Desktop{
		w: w, input: w.startXvfb(),
		panel:   []string{"xfce4-panel", "--sm-client-disable"},
		shooter: []string{"import", "-silent", "-window", "root", "-quality", "10", "png24:-"},
	}
	w.Setenv("DISPLAY", d.input)
	w.Setenv("XDG_SESSION_TYPE", "x11")
	w.Setenv("XDG_CURRENT_DESKTOP", "XFCE")
	w.desktopConfig("xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml", xfcePanel)
	w.Bus()
	w.StartCommand(w.desktopCommand("xfwm4", "--sm-client-disable", "--compositor=on", "--vblank=off"))
	w.Until("xfwm4 manages the screen", func() bool {
		out, _ := w.Try("xprop", "-root", "_NET_SUPPORTING_WM_CHECK")
		return strings.Contains(out, "window id")
	})
	return d.finish(without)
}
