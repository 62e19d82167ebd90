package overlay

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xinerama"
	"github.com/jezek/xgb/xproto"

	"agentlight/internal/desktop/window"
)

// survey finds the monitor, its bar, the scale and the compositor.
func (w *x11) survey(desk image.Rectangle) {
	screen := strconv.Itoa(w.conn.DefaultScreen)
	w.blended = w.owner("_NET_WM_CM_S"+screen) != 0
	w.scale = x11Scale(string(w.property(w.root, "RESOURCE_MANAGER")),
		w.property(w.owner("_XSETTINGS_S"+screen), "_XSETTINGS_SETTINGS"), os.Getenv("GDK_SCALE"))
	w.area = desk
	if xinerama.Init(w.conn) == nil {
		if reply, err := xinerama.QueryScreens(w.conn).Reply(); err == nil && len(reply.ScreenInfo) > 1 {
			var monitors []image.Rectangle
			for _, m := range reply.ScreenInfo {
				monitors = append(monitors, image.Rect(0, 0, int(m.Width), int(m.Height)).Add(image.Pt(int(m.XOrg), int(m.YOrg))))
			}
			w.area = monitors[max(slices.IndexFunc(monitors, w.attention(desk).In), 0)]
		}
	}
	w.area = below(w.area, w.bars())
}

// attention is where the user works: the middle of the active window, or else the pointer.
func (w *x11) attention(desk image.Rectangle) image.Point {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if x, y, known := window.ShellAttention(ctx); known {
		return image.Pt(int(x*float64(desk.Dx())), int(y*float64(desk.Dy())))
	}
	if active := numbers(w.property(w.root, "_NET_ACTIVE_WINDOW")); len(active) > 0 && active[0] != 0 {
		if g, err := xproto.GetGeometry(w.conn, xproto.Drawable(active[0])).Reply(); err == nil {
			at, err := xproto.TranslateCoordinates(w.conn, xproto.Window(active[0]), w.root, int16(g.Width/2), int16(g.Height/2)).Reply()
			if err == nil {
				return image.Pt(int(at.DstX), int(at.DstY))
			}
		}
	}
	if at, err := xproto.QueryPointer(w.conn, w.root).Reply(); err == nil {
		return image.Pt(int(at.RootX), int(at.RootY))
	}
	return image.Point{}
}

// bars returns what is reserved along the top of the desktop. GNOME's bar is no
// window and shows only in the work area; a second monitor's shows only in its strut.
func (w *x11) bars() []image.Rectangle {
	var bars []image.Rectangle
	if area := numbers(w.property(w.root, "_NET_WORKAREA")); len(area) >= 4 {
		bars = append(bars, image.Rect(area[0], 0, area[0]+area[2], area[1]))
	}
	strut := w.atom("_NET_WM_STRUT_PARTIAL")
	var asked []xproto.GetPropertyCookie
	for _, client := range numbers(w.property(w.root, "_NET_CLIENT_LIST")) {
		asked = append(asked, xproto.GetProperty(w.conn, false, xproto.Window(client), strut, xproto.AtomCardinal, 0, 12))
	}
	for _, question := range asked {
		if reply, err := question.Reply(); err == nil && len(reply.Value) == 48 {
			const top, from, to = 2, 8, 9
			s := numbers(reply.Value)
			bars = append(bars, image.Rect(s[from], 0, s[to]+1, s[top]))
		}
	}
	return bars
}

// below cuts off the bars that cross the top centre of a monitor. One that
// reaches far down belongs to a lower monitor.
func below(monitor image.Rectangle, bars []image.Rectangle) image.Rectangle {
	area, centre := monitor, monitor.Min.X+monitor.Dx()/2
	for _, bar := range bars {
		if bar.Min.X <= centre && centre < bar.Max.X && bar.Max.Y < monitor.Min.Y+monitor.Dy()/4 {
			area.Min.Y = max(area.Min.Y, bar.Max.Y)
		}
	}
	return area
}

// x11Scale takes the largest of the scales that desktops announce in different places.
func x11Scale(resources string, xsettings []byte, gdkScale string) float64 {
	scale := 1.0
	consider := func(number string, unit float64) {
		if value, err := strconv.ParseFloat(strings.TrimSpace(number), 64); err == nil && value/unit > scale {
			scale = min(value/unit, 4)
		}
	}
	consider(gdkScale, 1)
	for line := range strings.Lines(resources) {
		if dpi, ok := strings.CutPrefix(line, "Xft.dpi:"); ok {
			consider(dpi, 96)
		}
	}
	// After the name come one byte of padding, a serial number and the value.
	if _, rest, ok := bytes.Cut(xsettings, []byte("Gdk/WindowScalingFactor")); ok && len(rest) >= 9 {
		var order binary.ByteOrder = binary.LittleEndian
		if xsettings[0] != 0 {
			order = binary.BigEndian
		}
		scale = max(scale, min(float64(order.Uint32(rest[5:])), 4))
	}
	return scale
}

func (w *x11) atom(name string) xproto.Atom {
	reply, err := xproto.InternAtom(w.conn, false, uint16(len(name)), name).Reply()
	if err != nil {
		return 0
	}
	return reply.Atom
}

// property returns nil for whatever is not there.
func (w *x11) property(of xproto.Window, name string) []byte {
	reply, err := xproto.GetProperty(w.conn, false, of, w.atom(name), xproto.AtomAny, 0, 1<<16).Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

func (w *x11) owner(selection string) xproto.Window {
	reply, err := xproto.GetSelectionOwner(w.conn, w.atom(selection)).Reply()
	if err != nil {
		return 0
	}
	return reply.Owner
}

func numbers(property []byte) []int {
	var all []int
	for ; len(property) >= 4; property = property[4:] {
		all = append(all, int(xgb.Get32(property)))
	}
	return all
}
