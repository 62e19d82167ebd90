package overlay

import (
	"errors"
	"image"
	"io"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"
)

// x11 is an override-redirect window, which no window manager sees or focuses.
type x11 struct {
	events
	input
	keyboard x11Keyboard

	conn    *xgb.Conn
	root    xproto.Window
	window  xproto.Window
	pixmap  xproto.Pixmap
	gc      xproto.Gcontext
	depth   byte
	area    image.Rectangle // of the monitor, below its bar
	scale   float64
	blended bool // a compositor blends the window with what is below
}

func openX11() (*x11, error) {
	xgb.Logger.SetOutput(io.Discard)
	conn, err := xgb.NewConn()
	if err != nil {
		return nil, err
	}
	w := &x11{events: newEvents(), conn: conn}
	if err := w.create(); err != nil {
		conn.Close()
		return nil, err
	}
	go w.listen()
	return w, nil
}

func (w *x11) create() error {
	if err := shape.Init(w.conn); err != nil {
		return err
	}
	screen := xproto.Setup(w.conn).DefaultScreen(w.conn)
	w.root = screen.Root
	w.survey(image.Rect(0, 0, int(screen.WidthInPixels), int(screen.HeightInPixels)))
	visual := screen.RootVisual
	w.depth = screen.RootDepth
	if i := slices.IndexFunc(screen.AllowedDepths, func(d xproto.DepthInfo) bool { return d.Depth == 32 && len(d.Visuals) > 0 }); i >= 0 {
		visual, w.depth = screen.AllowedDepths[i].Visuals[0].VisualId, 32
	} else if w.depth != 24 {
		return errors.New("the display has no true colour")
	} else {
		w.blended = false
	}
	var ids [4]uint32
	for i := range ids {
		var err error
		ids[i], err = w.conn.NewId()
		if err != nil {
			return err
		}
	}
	w.window, w.pixmap, w.gc = xproto.Window(ids[0]), xproto.Pixmap(ids[1]), xproto.Gcontext(ids[2])
	// A visual other than the root's needs its own colormap and border pixel.
	xproto.CreateColormap(w.conn, xproto.ColormapAllocNone, xproto.Colormap(ids[3]), w.root, visual)
	const pointer = xproto.EventMaskPointerMotion | xproto.EventMaskEnterWindow | xproto.EventMaskLeaveWindow | xproto.EventMaskButtonPress
	const keys = xproto.EventMaskKeyPress | xproto.EventMaskKeyRelease | xproto.EventMaskKeymapState | xproto.EventMaskFocusChange
	err := xproto.CreateWindowChecked(w.conn, w.depth, w.window, w.root, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, visual,
		xproto.CwBorderPixel|xproto.CwOverrideRedirect|xproto.CwEventMask|xproto.CwColormap, []uint32{0, 1, pointer | keys, ids[3]}).Check()
	if err != nil {
		return err
	}
	xproto.CreateGC(w.conn, w.gc, xproto.Drawable(w.window), 0, nil)
	w.label(xproto.AtomWmName, "agentlight")
	w.label(xproto.AtomWmClass, "agentlight\x00agentlight\x00")
	kind := make([]byte, 4)
	xgb.Put32(kind, uint32(w.atom("_NET_WM_WINDOW_TYPE_NOTIFICATION")))
	xproto.ChangeProperty(w.conn, xproto.PropModeReplace, w.window, w.atom("_NET_WM_WINDOW_TYPE"), xproto.AtomAtom, 32, 1, kind)
	return nil
}

func (w *x11) label(property xproto.Atom, value string) {
	xproto.ChangeProperty(w.conn, xproto.PropModeReplace, w.window, property, xproto.AtomString, 8, uint32(len(value)), []byte(value))
}

func (w *x11) Screen() Screen {
	return Screen{Scale: w.scale, Width: float64(w.area.Dx()) / w.scale, Height: float64(w.area.Dy()) / w.scale, Shadow: w.blended}
}

// Show makes the picture the window's background, which the server repaints by itself.
func (w *x11) Show(f Frame) error {
	size, pixels := f.Image.Rect.Size(), bgra(f.Image)
	xproto.CreatePixmap(w.conn, w.depth, w.pixmap, xproto.Drawable(w.window), uint16(size.X), uint16(size.Y))
	const requestCap = 250 << 10
	for y, strip := 0, max(requestCap/(4*size.X), 1); y < size.Y; y += strip {
		rows := min(strip, size.Y-y)
		xproto.PutImage(w.conn, xproto.ImageFormatZPixmap, xproto.Drawable(w.pixmap), w.gc,
			uint16(size.X), uint16(rows), 0, int16(y), 0, w.depth, pixels[4*size.X*y:4*size.X*(y+rows)])
	}
	xproto.ChangeWindowAttributes(w.conn, w.window, xproto.CwBackPixmap, []uint32{uint32(w.pixmap)})
	xproto.FreePixmap(w.conn, w.pixmap)

	if !w.blended {
		shape.Rectangles(w.conn, shape.SoSet, shape.SkBounding, xproto.ClipOrderingUnsorted, w.window, 0, 0, solidRows(f.Image))
	}
	shape.Rectangles(w.conn, shape.SoSet, shape.SkInput, xproto.ClipOrderingUnsorted, w.window, 0, 0, []xproto.Rectangle{rectangle(f.Body)})
	const place = xproto.ConfigWindowX | xproto.ConfigWindowY | xproto.ConfigWindowWidth | xproto.ConfigWindowHeight | xproto.ConfigWindowStackMode
	xproto.ConfigureWindow(w.conn, w.window, place, []uint32{
		uint32(w.area.Min.X + (w.area.Dx()-size.X)/2), uint32(w.area.Min.Y), uint32(size.X), uint32(size.Y), xproto.StackModeAbove,
	})
	xproto.ClearArea(w.conn, false, w.window, 0, 0, 0, 0)
	return xproto.MapWindowChecked(w.conn, w.window).Check()
}

func rectangle(r image.Rectangle) xproto.Rectangle {
	return xproto.Rectangle{X: int16(r.Min.X), Y: int16(r.Min.Y), Width: uint16(r.Dx()), Height: uint16(r.Dy())}
}

// solidRows outlines a convex picture, whose clear corners would be black without a compositor.
func solidRows(img *image.RGBA) []xproto.Rectangle {
	var rows []xproto.Rectangle
	for y := range img.Rect.Dy() {
		left, right := 0, img.Rect.Dx()
		for left < right && img.RGBAAt(left, y).A < 128 {
			left++
		}
		for left < right && img.RGBAAt(right-1, y).A < 128 {
			right--
		}
		if left < right {
			rows = append(rows, rectangle(image.Rect(left, y, right, y+1)))
		}
	}
	return rows
}

func (w *x11) listen() {
	moved := false
	for {
		event, err := w.conn.WaitForEvent()
		at := func(kind Kind, x, y int16) {
			w.send(Event{Kind: kind, X: float64(x) / w.scale, Y: float64(y) / w.scale})
		}
		switch e := event.(type) {
		case xproto.MotionNotifyEvent:
			moved = true
			at(Move, e.EventX, e.EventY)
		case xproto.EnterNotifyEvent:
			// The pointer drops out for a moment when the window changes shape under it.
			if moved {
				at(Move, e.EventX, e.EventY)
			}
		case xproto.LeaveNotifyEvent:
			at(Leave, e.EventX, e.EventY)
		case xproto.ButtonPressEvent:
			switch e.Detail {
			case xproto.ButtonIndex1:
				at(Click, e.EventX, e.EventY)
			case xproto.ButtonIndex3:
				at(RightClick, e.EventX, e.EventY)
			case xproto.ButtonIndex4:
				w.scroll(w.events, -linesPerNotch)
			case xproto.ButtonIndex5:
				w.scroll(w.events, linesPerNotch)
			}
		case nil:
			// An error here is about one request, such as for a window that has just closed.
			if err == nil {
				w.send(Event{Kind: Lost, Err: errors.New("the X server hung up")})
				return
			}
		default:
			w.onKeyboard(event)
		}
	}
}
