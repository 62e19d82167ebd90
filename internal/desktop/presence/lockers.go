package presence

import (
	"context"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"agentlight/internal/desktop/internal/xserver"
	"agentlight/internal/proc"
	"agentlight/internal/watch"
)

// lockers are the programs that lock a screen and tell no bus. Each runs only for as long as
// the lock lasts. Linux cuts a name at 15 bytes, as it does xscreensaver-gfx and xscreensaver-auth.
var lockers = []string{
	"i3lock", "slock", "xsecurelock", "xlock", "xtrlock", "alock", "sxlock", "sflock", "physlock", "xscreensaver-gf", "xscreensaver-au",
	"swaylock", "hyprlock", "gtklock", "waylock",
}

// runningLocker finds a locker of this process's own screen.
func runningLocker() (proc.ID, bool) {
	for _, p := range proc.All() {
		if slices.Contains(lockers, p.Name) && onOurScreen(p.PID) {
			return p.ID, true
		}
	}
	return proc.ID{}, false
}

func onOurScreen(pid int) bool {
	// A setuid locker, such as slock, hides its variables and changes its user, but not who logged in.
	if proc.EnvHidden(pid) {
		return loginUser(pid) == loginUser(os.Getpid())
	}
	theirs := proc.Getenv(pid)
	wayland, x11 := os.Getenv("WAYLAND_DISPLAY"), xServer(os.Getenv("DISPLAY"))
	return wayland != "" && wayland == theirs("WAYLAND_DISPLAY") || x11 != "" && x11 == xServer(theirs("DISPLAY"))
}

// loginUser is "" for every process where the kernel keeps no record of logins.
func loginUser(pid int) string {
	id, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/loginuid")
	return string(id)
}

// xServer drops the screen's number from a display's name: ":0.0" and ":0" are one server.
func xServer(display string) string {
	if dot := strings.LastIndexByte(display, '.'); dot > strings.LastIndexByte(display, ':') {
		return display[:dot]
	}
	return display
}

// awaitExit reports a change when the locker ends. It may be called again for the same one.
func (s *Sensor) awaitExit(locker proc.ID) {
	if pid := int64(locker.PID); s.awaitedLocker.Swap(pid) != pid {
		go func() {
			if proc.WaitExit(s.life, locker) {
				s.awaitedLocker.CompareAndSwap(pid, 0)
				s.changed()
			}
		}()
	}
}

// WatchLockers calls changed at once, and whenever a locker that tells no bus may have come or gone, until
// ctx ends. Every move of a window wakes it, so it is only for a time in which something of ours is on the screen.
func WatchLockers(ctx context.Context, changed func()) {
	covered := make(chan struct{}, 1)
	// Wayland's compositors draw nothing over a lock.
	if display := os.Getenv("DISPLAY"); display != "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		go func() { _ = watchUnmanagedWindows(ctx, display, func() { watch.Wake(covered) }) }() // a server that has ended shows nothing
	}
	for ctx.Err() == nil {
		locker, found := runningLocker()
		changed()
		if found {
			proc.WaitExit(ctx, locker)
			continue
		}
		select {
		case <-covered:
		case <-ctx.Done():
		}
	}
}

// watchUnmanagedWindows tells once it listens, and then of each window that
// appears without the window manager, as a locker's does, and a menu's.
func watchUnmanagedWindows(ctx context.Context, display string, appeared func()) error {
	_, err := xserver.With(ctx, display, func(conn *xgb.Conn, root xproto.Window) (any, error) {
		err := xproto.ChangeWindowAttributesChecked(conn, root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify}).Check()
		if err != nil {
			return nil, err
		}
		appeared()
		for {
			event, err := conn.WaitForEvent()
			if event == nil && err == nil {
				return nil, io.EOF
			}
			if mapped, ok := event.(xproto.MapNotifyEvent); ok && mapped.OverrideRedirect {
				appeared()
			}
		}
	})
	return err
}
