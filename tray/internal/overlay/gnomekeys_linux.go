package overlay

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
)

// shellKeyboard is GNOME Shell's keyboard, whose keys our extension passes on. The shell
// gives none to a window that it does not manage. The loan ends with the connection.
type shellKeyboard struct {
	input
	conn     *dbus.Conn
	owner    string // of the extension's name
	released atomic.Bool
}

func takeShellKeyboard(to events) (*shellKeyboard, error) {
	conn, err := desktop.SessionBus()
	if err != nil {
		return nil, err
	}
	k := &shellKeyboard{conn: conn, owner: desktop.Owner(conn, desktop.ShellExtension)}
	signals := make(chan *dbus.Signal, 256)
	conn.Signal(signals)
	var taken bool
	if err := k.call("TakeKeyboard").Store(&taken); err != nil || !taken {
		_ = conn.Close()
		return nil, errors.Join(errors.New("GNOME Shell keeps the keyboard"), err)
	}
	go k.listen(signals, to)
	return k, nil
}

func (k *shellKeyboard) call(method string) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	return k.conn.Object(k.owner, desktop.ShellExtensionPath).CallWithContext(ctx, desktop.ShellExtension+"."+method, dbus.FlagNoAutoStart)
}

func (k *shellKeyboard) listen(signals <-chan *dbus.Signal, to events) {
	for signal := range signals {
		if signal.Sender != k.owner { // anyone on the bus can address a signal to us
			continue
		}
		if signal.Name == desktop.ShellExtension+".KeyboardLost" {
			break
		}
		var keysym uint32
		var down, repeat bool
		switch {
		case signal.Name != desktop.ShellExtension+".Key" || dbus.Store(signal.Body, &keysym, &down, &repeat) != nil:
		case down:
			k.keyDown(to, keysyms[keysym].key, false, repeat) // Shift is part of the keysym
		default:
			k.keyUp(to, keysyms[keysym].key)
		}
	}
	if !k.released.Load() {
		to.send(Event{Kind: KeyboardLost})
	}
}

// release waits for the shell, so that a jump which follows is not undone.
func (k *shellKeyboard) release() {
	k.released.Store(true)
	k.call("ReleaseKeyboard")
	_ = k.conn.Close()
}
