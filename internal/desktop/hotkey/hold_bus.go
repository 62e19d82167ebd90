//go:build !darwin && !windows

package hotkey

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/advice"
	"agentlight/internal/config"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/presence"
)

const callWait = 5 * time.Second

var errBusGone = errors.New("the session bus has gone")

func hold(ctx context.Context, b binding) error {
	switch {
	case desktop.OnGNOME() && (os.Getenv("WAYLAND_DISPLAY") != "" || desktop.ShellExtensionRuns()):
		return holdInShell(ctx, b)
	case desktop.Is(os.Getenv, "kde"):
		return holdInPlasma(ctx, b)
	}
	return holdOnX11(ctx, b)
}

func call(object dbus.BusObject, method string, args ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(context.Background(), callWait)
	defer cancel()
	return object.CallWithContext(ctx, method, 0, args...)
}

// follow binds the key with a service, and again whenever that starts anew. isPress picks among the signals that it sends.
func follow(ctx context.Context, b binding, service string, matches [][]dbus.MatchOption, bind func(*dbus.Conn) error, isPress func(*dbus.Signal) bool) error {
	return desktop.WithSignals(ctx, append(matches, desktop.OwnerChanges(service)), func(conn *dbus.Conn, signals <-chan *dbus.Signal) error {
		b.report(bind(conn))
		owner := desktop.Owner(conn, service)
		for signal := range signals {
			if signal.Sender == owner && isPress(signal) {
				b.pressed()
			} else if signal.Name == desktop.NameOwnerChanged {
				// GNOME stops its extensions while the screen is locked, and that is no failure.
				if owner = desktop.Owner(conn, service); owner != "" {
					b.report(bind(conn))
				}
			}
		}
		return errBusGone
	})
}

// holdInShell has our extension bind the key, for as long as the connection lasts.
func holdInShell(ctx context.Context, b binding) error {
	const logInAgain = "run `agentlight extension install gnome`, then log out and in again"
	accelerator := strings.Join(config.Modifiers(b.Hotkey, "<Control>", "<Alt>", "<Shift>", "<Super>"), "") + keysymName(b.Hotkey)
	return follow(ctx, b, desktop.ShellExtension, nil, func(conn *dbus.Conn) error {
		if !desktop.HasOwner(conn, desktop.ShellExtension) {
			if presence.ScreenLocked(ctx) {
				return nil
			}
			return advice.New("GNOME lets only an extension bind it, and agentlight's is not running", logInAgain)
		}
		var bound bool
		if err := call(conn.Object(desktop.ShellExtension, desktop.ShellExtensionPath), desktop.ShellExtension+".BindKey", accelerator).Store(&bound); err != nil {
			return advice.With(err, logInAgain) // the shell still runs the extension of an older release
		} else if !bound {
			return errTaken
		}
		return nil
	}, func(signal *dbus.Signal) bool { return signal.Name == desktop.ShellExtension+".Hotkey" })
}

// holdInPlasma asks KGlobalAccel. The portal is a front for that, and would let a dialog choose another key.
func holdInPlasma(ctx context.Context, b binding) error {
	const (
		service, path, methods = "org.kde.kglobalaccel", "/kglobalaccel", "org.kde.KGlobalAccel."
		component, action      = "agentlight", "show"
		// Without the second flag, a key that Plasma remembers would win over the setting.
		present, asGiven = 2, 4
	)
	type sequence struct{ Keys []int32 } // a QKeySequence
	wanted := sequence{[]int32{int32(b.mask(1<<26, 1<<27, 1<<25, 1<<28) | b.code(0x01000030)), 0, 0, 0}}
	id := []string{component, action, "agentlight", "Open the list of sessions"}
	defer func() { // Plasma would keep the key from other programs for good
		if conn, err := desktop.SessionBus(); err == nil {
			call(conn.Object(service, path), methods+"unregister", component, action)
			_ = conn.Close()
		}
	}()
	presses := []dbus.MatchOption{dbus.WithMatchMember("globalShortcutPressed"), dbus.WithMatchArg(0, component), dbus.WithMatchArg(1, action)}
	return follow(ctx, b, service, [][]dbus.MatchOption{presses}, func(conn *dbus.Conn) error {
		var got []sequence
		err := call(conn.Object(service, path), methods+"doRegister", id).Err
		if err == nil {
			err = call(conn.Object(service, path), methods+"setShortcutKeys", id, []sequence{wanted}, uint32(present|asGiven)).Store(&got)
		}
		if err == nil && !slices.ContainsFunc(got, func(s sequence) bool { return slices.Contains(s.Keys, wanted.Keys[0]) }) {
			return errTaken
		}
		return err
	}, func(signal *dbus.Signal) bool { return strings.HasSuffix(signal.Name, ".globalShortcutPressed") })
}
