package window

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
	"agentlight/internal/subprocess"
)

// ShellAttention returns the middle of the monitor that the user works on, in parts of the
// whole desktop's width and height. Under GNOME on Wayland, XWayland cannot know it.
func ShellAttention(ctx context.Context) (x, y float64, known bool) {
	if d, _ := CurrentManager(); d != (gnome{}) {
		return 0, 0, false
	}
	call, err := gnome{}.call(ctx, "Attention")
	known = err == nil && call.Store(&x, &y) == nil
	return x, y, known
}

// gnome needs an extension: under Wayland, GNOME Shell lets no other program list or
// raise windows. Window Calls has the same two methods as ours, and no events.
type gnome struct{}

var errNoExtension = errors.New("GNOME on Wayland shows its windows only to an extension, and agentlight's is not running")

func (gnome) call(ctx context.Context, method string, args ...any) (*dbus.Call, error) {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	conn, err := desktop.SessionBus()
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	if desktop.HasOwner(conn, desktop.ShellExtension) {
		call := conn.Object(desktop.ShellExtension, desktop.ShellExtensionPath).CallWithContext(ctx, desktop.ShellExtension+"."+method, dbus.FlagNoAutoStart, args...)
		return call, call.Err
	}
	call := conn.Object("org.gnome.Shell", "/org/gnome/Shell/Extensions/Windows").
		CallWithContext(ctx, "org.gnome.Shell.Extensions.Windows."+method, dbus.FlagNoAutoStart, args...)
	if _, refused := errors.AsType[dbus.Error](call.Err); refused {
		return nil, desktop.Lack{Cure: desktop.ShellCure(), Cause: errNoExtension}
	}
	return call, call.Err
}

func (g gnome) Windows(ctx context.Context) (windows []Window, err error) {
	var answer string
	var list []struct {
		ID                uint32
		PID               int
		Title             string
		Focus, FullScreen bool
		Opened            int64
	}
	call, err := g.call(ctx, "List")
	if errors.Is(err, errNoExtension) {
		return nil, err
	}
	if err == nil {
		err = cmp.Or(call.Store(&answer), json.Unmarshal([]byte(answer), &list))
	}
	if err != nil {
		return nil, fmt.Errorf("asking GNOME Shell: %w", err)
	}
	for _, w := range list {
		window := Window{ID: strconv.FormatUint(uint64(w.ID), 10), PID: w.PID, Title: w.Title, Active: w.Focus, FullScreen: w.FullScreen}
		if w.Opened > 0 {
			window.Opened = time.UnixMilli(w.Opened)
		}
		windows = append(windows, window)
	}
	return windows, nil
}

func (g gnome) Activate(ctx context.Context, w Window) error {
	id, err := strconv.ParseUint(w.ID, 10, 32)
	if err == nil {
		_, err = g.call(ctx, "Activate", uint32(id))
	}
	return err
}

// Watch also waits for an extension that is not running: GNOME stops them all while the screen is locked.
func (gnome) Watch(ctx context.Context, changed func(FocusChange)) error {
	matches := [][]dbus.MatchOption{{dbus.WithMatchInterface(desktop.ShellExtension)}, desktop.OwnerChanges(desktop.ShellExtension)}
	return desktop.WithSignals(ctx, matches, func(_ *dbus.Conn, signals <-chan *dbus.Signal) error {
		changed(FocusMoved)
		for signal := range signals {
			if signal.Name == desktop.ShellExtension+".Retitled" {
				changed(Retitled)
			} else {
				changed(FocusMoved)
			}
		}
		return io.EOF
	})
}
