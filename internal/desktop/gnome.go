package desktop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/subprocess"
)

// gnome needs the Window Calls extension: under Wayland, GNOME Shell lets no
// other program list or raise windows.
type gnome struct{}

var errNoExtension = errors.New(
	"GNOME on Wayland lets no program raise a window; the Window Calls extension adds a way")

func (gnome) call(ctx context.Context, method string, args ...any) (*dbus.Call, error) {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	conn, err := SessionBus()
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	call := conn.Object("org.gnome.Shell", "/org/gnome/Shell/Extensions/Windows").
		CallWithContext(ctx, "org.gnome.Shell.Extensions.Windows."+method, dbus.FlagNoAutoStart, args...)
	return call, call.Err
}

func (g gnome) Windows(ctx context.Context) (windows []Window, err error) {
	call, err := g.call(ctx, "List")
	if _, refused := errors.AsType[dbus.Error](err); refused {
		return nil, errNoExtension
	}
	var answer string
	var list []struct {
		ID    uint32
		PID   int
		Title string
		Focus bool
	}
	if err == nil {
		err = call.Store(&answer)
	}
	if err == nil {
		err = json.Unmarshal([]byte(answer), &list)
	}
	if err != nil {
		return nil, fmt.Errorf("asking GNOME Shell: %w", err)
	}
	for _, w := range list {
		windows = append(windows, Window{ID: strconv.FormatUint(uint64(w.ID), 10), PID: w.PID, Title: w.Title, Active: w.Focus})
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
