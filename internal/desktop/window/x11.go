package window

import (
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentlight/internal/desktop/internal/xserver"
	"agentlight/internal/subprocess"
)

// x11 follows the Extended Window Manager Hints.
type x11 struct{ display string }

// xconn is one connection, with the atoms that are used on it.
type xconn struct {
	*xgb.Conn
	root                                           xproto.Window
	clients, active, pid, name                     xproto.Atom
	state, fullScreen, workspace, currentWorkspace xproto.Atom
}

func withX11[T any](ctx context.Context, display string, use func(xconn) (T, error)) (T, error) {
	return xserver.With(ctx, display, func(conn *xgb.Conn, root xproto.Window) (none T, err error) {
		c, err := intern(conn, root)
		if err != nil {
			return none, err
		}
		return use(c)
	})
}

func intern(conn *xgb.Conn, root xproto.Window) (xconn, error) {
	c := xconn{Conn: conn, root: root}
	for name, atom := range map[string]*xproto.Atom{
		"_NET_CLIENT_LIST": &c.clients, "_NET_ACTIVE_WINDOW": &c.active, "_NET_WM_PID": &c.pid, "_NET_WM_NAME": &c.name,
		"_NET_WM_STATE": &c.state, "_NET_WM_STATE_FULLSCREEN": &c.fullScreen,
		"_NET_WM_DESKTOP": &c.workspace, "_NET_CURRENT_DESKTOP": &c.currentWorkspace,
	} {
		reply, err := xproto.InternAtom(conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			return c, err
		}
		*atom = reply.Atom
	}
	return c, nil
}

// property returns nil if there is none, or if the window has just closed.
func (c xconn) property(w xproto.Window, atom xproto.Atom) []byte {
	const maxWords = 4096
	reply, err := xproto.GetProperty(c.Conn, false, w, atom, xproto.GetPropertyTypeAny, 0, maxWords).Reply()
	if err != nil || reply == nil || reply.Type == xproto.AtomNone {
		return nil
	}
	return reply.Value
}

func (c xconn) number(w xproto.Window, atom xproto.Atom) uint32 {
	if value := c.property(w, atom); len(value) >= 4 {
		return xgb.Get32(value)
	}
	return 0
}

func (c xconn) fillsScreen(w xproto.Window) bool {
	for states := c.property(w, c.state); len(states) >= 4; states = states[4:] {
		if xproto.Atom(xgb.Get32(states)) == c.fullScreen {
			return true
		}
	}
	return false
}

// askManager sends the window manager a request about a window.
func (c xconn) askManager(w xproto.Window, kind xproto.Atom, argument uint32) error {
	request := xproto.ClientMessageEvent{
		Format: 32, Window: w, Type: kind,
		Data: xproto.ClientMessageDataUnionData32New([]uint32{argument, xproto.TimeCurrentTime, 0, 0, 0}),
	}
	const toManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	return xproto.SendEventChecked(c.Conn, false, c.root, toManager, string(request.Bytes())).Check()
}

func (x x11) Windows(ctx context.Context) ([]Window, error) {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	return withX11(ctx, x.display, func(c xconn) (windows []Window, err error) {
		list, active := c.property(c.root, c.clients), c.number(c.root, c.active)
		if list == nil {
			return nil, errors.New("no window manager lists the windows")
		}
		for ; len(list) >= 4; list = list[4:] {
			id := xgb.Get32(list)
			title := c.property(xproto.Window(id), c.name)
			if title == nil {
				title = c.property(xproto.Window(id), xproto.AtomWmName)
			}
			windows = append(windows, Window{
				ID: strconv.FormatUint(uint64(id), 10), Native: uint64(id), Title: string(title),
				PID: int(c.number(xproto.Window(id), c.pid)), Active: id == active,
				FullScreen: id == active && c.fillsScreen(xproto.Window(id)),
			})
		}
		return windows, nil
	})
}

func (x x11) Activate(ctx context.Context, w Window) error {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	_, err := withX11(ctx, x.display, func(c xconn) (any, error) {
		// Go to its workspace first: Xfce would drag the window to this one.
		const everyWorkspace = 0xffffffff
		window := xproto.Window(w.Native)
		if on := c.property(window, c.workspace); len(on) >= 4 && xgb.Get32(on) != everyWorkspace && xgb.Get32(on) != c.number(c.root, c.currentWorkspace) {
			if err := c.askManager(c.root, c.currentWorkspace, xgb.Get32(on)); err != nil {
				return nil, err
			}
		}
		// A pager speaks for the user, so focus-stealing prevention lets it through.
		const fromPager = 2
		return nil, c.askManager(window, c.active, fromPager)
	})
	return err
}

func (x x11) Watch(ctx context.Context, changed func(FocusChange)) error {
	_, err := withX11(ctx, x.display, func(c xconn) (any, error) {
		listen := func(w xproto.Window, mask uint32) {
			// It fails only for a window that has closed.
			_ = xproto.ChangeWindowAttributesChecked(c.Conn, w, xproto.CwEventMask, []uint32{mask}).Check()
		}
		var active xproto.Window
		follow := func() {
			if active != 0 && active != c.root {
				listen(active, xproto.EventMaskNoEvent)
			}
			active = xproto.Window(c.number(c.root, c.active))
			if active != 0 {
				listen(active, xproto.EventMaskPropertyChange)
			}
			changed(FocusMoved)
		}
		listen(c.root, xproto.EventMaskPropertyChange)
		for follow(); ; {
			event, err := c.WaitForEvent()
			if event == nil && err == nil {
				return nil, io.EOF
			}
			if e, ok := event.(xproto.PropertyNotifyEvent); ok && e.Atom == c.active {
				follow()
			} else if ok && (e.Atom == c.name || e.Atom == xproto.AtomWmName) && e.Window == active {
				changed(Retitled)
			}
		}
	})
	return err
}
