//go:build linux

package rig

import (
	"fmt"
	"image"
	"strings"
)

// barHeight is that of the panel below, with its rim.
const barHeight = 34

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
	d := w.xfceDisplay()
	w.StartCommand(w.desktopCommand("xfwm4", "--sm-client-disable", "--compositor=on", "--vblank=off"))
	w.Until("xfwm4 manages the screen", func() bool {
		out, _ := w.Try("xprop", "-root", "_NET_SUPPORTING_WM_CHECK")
		return strings.Contains(out, "window id")
	})
	return d.finish(without)
}

// xfceDisplay starts the display and the bus, with no window manager or panel yet.
func (w *World) xfceDisplay() *Desktop {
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
	return d
}

// OpenSubmenu clicks the icon and walks with the arrow keys into a submenu, such as "Lights > Stopped". It
// returns the size at which Xfce draws that, or zero if it does not open. shot names a screenshot of it.
func (d *Desktop) OpenSubmenu(tray *Tray, path, shot string) (size image.Point) {
	d.w.t.Helper()
	opens := func(input ...string) bool {
		before := d.openMenus()
		d.Xdotool(input...)
		return poll(Patience/30, func() bool {
			for id, drawn := range d.openMenus() {
				if _, was := before[id]; !was {
					size = drawn
					return true
				}
			}
			return false
		})
	}
	defer d.w.Until("the menu has closed", func() bool {
		d.Xdotool("key", "Escape")
		return len(d.openMenus()) == 0
	})
	if !opens("mousemove", "1263", "16", "click", "1", "mousemove", "20", "700") { // a pointer that stays brings a tooltip
		return image.Point{}
	}
	above := ""
	for label := range strings.SplitSeq(path, " > ") {
		keys := []string{"key", "Home"}
		for _, item := range tray.Menu() {
			if rest, below := strings.CutPrefix(item.Label, above); rest == label {
				break
			} else if below && item.Enabled && !strings.Contains(rest, " > ") {
				keys = append(keys, "Down")
			}
		}
		d.Xdotool(keys...)
		if above += label + " > "; !opens("key", "Right") {
			return image.Point{}
		}
	}
	d.Screenshot(shot)
	return size
}

// openMenus returns the size of each window that the panel's tray shows below the bar.
func (d *Desktop) openMenus() map[int]image.Point {
	out, _ := d.w.Try("xdotool", "search", "--onlyvisible", "--class", "wrapper", "getwindowgeometry", "--shell", "%@") // it fails if there is none
	sizes := map[int]image.Point{}
	for window := range strings.SplitSeq(out, "WINDOW=") {
		var id int
		var at, size image.Point
		if _, err := fmt.Sscanf(window, "%d\nX=%d\nY=%d\nWIDTH=%d\nHEIGHT=%d", &id, &at.X, &at.Y, &size.X, &size.Y); err == nil && at.Y+size.Y > barHeight {
			sizes[id] = size
		}
	}
	return sizes
}
