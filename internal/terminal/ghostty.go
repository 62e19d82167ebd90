package terminal

import (
	"context"
	"fmt"
	"strconv"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
	"agentlight/internal/subprocess"
)

type ghostty struct{ mac bool }

// Up to 1.3.1 a terminal does not tell its tty. Its folder serves then, if no other has the same.
var ghosttyApp = scriptedApp{
	title: "Ghostty", bundle: "com.mitchellh.ghostty", process: "ghostty", byFolder: true,
	current: "return tty of focused terminal of selected tab of front window",
	choose: `set candidates to {}
repeat with t in terminals
	try
		if tty of t is wanted then set end of candidates to contents of t
	on error
		if working directory of t is wantedPath then set end of candidates to contents of t
	end try
end repeat
if (count of candidates) is 1 then
	focus (item 1 of candidates)
	activate
	return "ok"
end if`,
}

func (ghostty) name() string { return ghosttyApp.title }

func (h ghostty) locate(_ context.Context, _ *Survey, s seat) (Pane, error) {
	if s.owner.Name != ghosttyApp.process {
		return Pane{}, errNotHere
	}
	return Pane{Server: Server{Host: h.name()}, Label: h.name()}, nil
}

func (h ghostty) views(ctx context.Context, sv *Survey, s seat, _ Pane) ([]view, error) {
	v := windowOnly(sv, s)
	surface, err := strconv.ParseUint(s.ids["GHOSTTY_SURFACE_ID"], 0, 64)
	switch {
	case v.tabs <= 1: // the window is enough, in any version
	case h.mac:
		v = ghosttyApp.view(ctx, sv, s, s.windowPIDs)
	case err == nil:
		v.showing, v.raises, v.tabs = known(false), true, 0
		v.show = func(ctx context.Context) error { return presentSurface(ctx, s.owner.PID, surface) }
	}
	return []view{v}, nil
}

func presentSurface(ctx context.Context, owner int, surface uint64) error {
	ctx, cancel := context.WithTimeout(ctx, subprocess.Limit)
	defer cancel()
	conn, err := desktop.SessionBus()
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	// Another instance would ignore the id without a word.
	var pid uint32
	err = conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetConnectionUnixProcessID", 0, ghosttyApp.bundle).Store(&pid)
	if err != nil || int(pid) != owner {
		return fmt.Errorf("this Ghostty is not on the session bus as %s; start it with --gtk-single-instance=true", ghosttyApp.bundle)
	}
	return conn.Object(ghosttyApp.bundle, "/com/mitchellh/ghostty").CallWithContext(ctx,
		"org.freedesktop.Application.ActivateAction", dbus.FlagNoAutoStart,
		"present-surface", []dbus.Variant{dbus.MakeVariant(surface)}, map[string]dbus.Variant{}).Err
}
