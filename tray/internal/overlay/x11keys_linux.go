package overlay

import (
	"errors"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentlight/internal/desktop"
)

// briefGrab is how long another program may grab the keyboard before the list has lost it.
// Any hotkey grabs it while it is down, and a screen locker for good.
const briefGrab = 500 * time.Millisecond

// x11Keyboard takes the focus and never grabs: a grab would keep the screen from locking,
// and a locker's own grab wins over the focus.
type x11Keyboard struct {
	mu       sync.Mutex
	previous *xproto.GetInputFocusReply // nil unless the focus is ours
	shell    *shellKeyboard             // nil unless GNOME Shell lends its own

	// For listen.
	down       [256]bool
	releasedAt [256]xproto.Timestamp
	grabbed    *time.Timer // runs while another program has grabbed the keyboard
}

func (w *x11) TakeKeyboard() (err error) {
	k := &w.keyboard
	if desktop.OnGNOME() && desktop.ShellExtensionRuns() {
		w.ReleaseKeyboard()
		k.shell, err = takeShellKeyboard(w.events)
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	previous, err := xproto.GetInputFocus(w.conn).Reply()
	if err != nil || previous.Focus == w.window {
		return err
	}
	if err := xproto.SetInputFocusChecked(w.conn, xproto.InputFocusPointerRoot, w.window, xproto.TimeCurrentTime).Check(); err != nil {
		return errors.New("the X server refused the focus: " + err.Error())
	}
	k.previous = previous
	return nil
}

func (w *x11) ReleaseKeyboard() {
	k := &w.keyboard
	if k.shell != nil {
		k.shell.release()
		k.shell = nil
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.previous == nil {
		return
	}
	if now, err := xproto.GetInputFocus(w.conn).Reply(); err == nil && now.Focus == w.window {
		if xproto.SetInputFocusChecked(w.conn, k.previous.RevertTo, k.previous.Focus, xproto.TimeCurrentTime).Check() != nil { // that window has closed
			_ = xproto.SetInputFocusChecked(w.conn, xproto.InputFocusPointerRoot, xproto.InputFocusPointerRoot, xproto.TimeCurrentTime).Check()
		}
	}
	k.previous = nil
}

// onKeyboard knows that X11 repeats a held key as a release and a press with one time.
func (w *x11) onKeyboard(event xgb.Event) {
	k := &w.keyboard
	switch e := event.(type) {
	case xproto.KeymapNotifyEvent: // it follows each FocusIn, and starts at keycode 8
		for code := 8; code < len(k.down); code++ {
			k.down[code] = e.Keys[code/8-1]&(1<<(code%8)) != 0
		}
	case xproto.KeyPressEvent:
		w.keyDown(w.events, w.keyOf(e.Detail), e.State&xproto.ModMaskShift != 0, k.down[e.Detail] || k.releasedAt[e.Detail] == e.Time)
		k.down[e.Detail] = true
	case xproto.KeyReleaseEvent:
		k.down[e.Detail], k.releasedAt[e.Detail] = false, e.Time
		if now, err := xproto.QueryKeymap(w.conn).Reply(); err == nil && now.Keys[e.Detail/8]&(1<<(e.Detail%8)) == 0 {
			w.keyUp(w.events, w.keyOf(e.Detail))
		}
	case xproto.FocusInEvent:
		if k.grabbed != nil && e.Mode == xproto.NotifyModeUngrab {
			k.grabbed.Stop()
		}
	case xproto.FocusOutEvent:
		switch w.armed = 0; {
		case e.Detail == xproto.NotifyDetailPointer:
		case e.Mode == xproto.NotifyModeGrab:
			k.grabbed = time.AfterFunc(briefGrab, w.reportLoss)
		default:
			w.reportLoss()
		}
	}
}

func (w *x11) reportLoss() {
	w.keyboard.mu.Lock()
	defer w.keyboard.mu.Unlock()
	if w.keyboard.previous != nil {
		w.send(Event{Kind: KeyboardLost})
	}
}

func (w *x11) keyOf(code xproto.Keycode) Key {
	mapping, err := xproto.GetKeyboardMapping(w.conn, code, 1).Reply()
	if err != nil || len(mapping.Keysyms) == 0 {
		return 0
	}
	return keysyms[uint32(mapping.Keysyms[0])].key
}
