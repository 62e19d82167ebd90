package overlay

import (
	"errors"
	"image"
	"image/color"
	"io"
	"os"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

func (w *x11) Place() (window, area image.Rectangle, err error) {
	state, err := xproto.GetWindowAttributes(w.conn, w.window).Reply()
	if err != nil {
		return window, area, err
	} else if state.MapState != xproto.MapStateViewable {
		return window, area, errors.New("the window is not mapped")
	}
	g, err := xproto.GetGeometry(w.conn, xproto.Drawable(w.window)).Reply()
	if err != nil {
		return window, area, err
	}
	return image.Rect(0, 0, int(g.Width), int(g.Height)).Add(image.Pt(int(g.X), int(g.Y))), w.area, nil
}

func (w *x11) Pixel(at image.Point) (color.RGBA, error) {
	reply, err := xproto.GetImage(w.conn, xproto.ImageFormatZPixmap, xproto.Drawable(w.window), int16(at.X), int16(at.Y), 1, 1, ^uint32(0)).Reply()
	if err != nil {
		return color.RGBA{}, err
	}
	return color.RGBA{reply.Data[2], reply.Data[1], reply.Data[0], 255}, nil
}

func (w *x11) Poke(kind Kind, at image.Point) error {
	x, y := int16(at.X), int16(at.Y)
	event := xproto.MotionNotifyEvent{Event: w.window, EventX: x, EventY: y}.Bytes()
	if kind == Click {
		event = xproto.ButtonPressEvent{Event: w.window, EventX: x, EventY: y, Detail: xproto.ButtonIndex1}.Bytes()
	}
	return xproto.SendEventChecked(w.conn, false, w.window, 0, string(event)).Check()
}

// RunPlain keeps an ordinary window open while use runs. On Wayland it needs XWayland.
func RunPlain(use func() error) error {
	xgb.Logger.SetOutput(io.Discard)
	conn, err := xgb.NewConn()
	if err != nil {
		return err
	}
	defer conn.Close()
	w, screen := &x11{conn: conn}, xproto.Setup(conn).DefaultScreen(conn)
	w.window, err = xproto.NewWindowId(conn)
	if err != nil {
		return err
	}
	xproto.CreateWindow(conn, 0, w.window, screen.Root, 0, 0, 320, 80, 0, xproto.WindowClassInputOutput, 0, xproto.CwBackPixel, []uint32{screen.WhitePixel})
	w.label(xproto.AtomWmName, plainTitle)
	pid := make([]byte, 4)
	xgb.Put32(pid, uint32(os.Getpid()))
	xproto.ChangeProperty(conn, xproto.PropModeReplace, w.window, w.atom("_NET_WM_PID"), xproto.AtomCardinal, 32, 1, pid)
	if host, err := os.Hostname(); err == nil { // a window manager trusts the pid only with this
		w.label(xproto.AtomWmClientMachine, host)
	}
	if err := xproto.MapWindowChecked(conn, w.window).Check(); err != nil {
		return err
	}
	return use()
}
