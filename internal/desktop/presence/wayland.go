//go:build unix

package presence

import (
	"context"
	"time"

	"agentlight/internal/wayland"
)

// watchWaylandIdle uses the standard protocol, or KDE's older one, which sway before 1.8 has too.
// Both count from this call, and not while a program such as a video player keeps the screen on.
func watchWaylandIdle(ctx context.Context, after time.Duration, tell func(idle bool)) error {
	const seat, standard, older = "wl_seat", "ext_idle_notifier_v1", "org_kde_kwin_idle"
	conn, err := wayland.Dial()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Socket.Close() })

	globals := map[string]wayland.Object{}
	var registry wayland.Object
	registry = conn.Create(func(_ int, args *wayland.Arguments) {
		name, kind := args.Number(), args.Text()
		if (kind == seat || kind == standard || kind == older) && globals[kind] == 0 {
			globals[kind] = conn.Create(nil)
			conn.Request(registry, wayland.RegistryBind, name, kind, 1, globals[kind])
		}
	})
	conn.Request(wayland.Display, wayland.DisplayGetRegistry, registry)
	if err := conn.RoundTrip(); err != nil {
		return err
	}
	const getNotification, getTimeout, idled = 1, 0, 0
	watch := conn.Create(func(event int, _ *wayland.Arguments) { tell(event == idled) })
	switch limit := int(after.Milliseconds()); {
	case globals[seat] != 0 && globals[standard] != 0:
		conn.Request(globals[standard], getNotification, watch, limit, globals[seat])
	case globals[seat] != 0 && globals[older] != 0:
		conn.Request(globals[older], getTimeout, watch, globals[seat], limit)
	default:
		return errNoIdleTime
	}
	tell(false)
	for err = conn.Flush(); err == nil; {
		var event wayland.Message
		event, err = conn.Read()
		if err == nil {
			err = conn.Dispatch(event)
		}
	}
	return err
}
