//go:build !darwin && !windows

package notify

import (
	"context"
	"slices"

	xdg "github.com/esiqveland/notify"
	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/presence"
)

// listen follows what becomes of the shown notifications, for as long as the connection lasts.
func (d *Notifier) listen(conn *dbus.Conn, signals <-chan *dbus.Signal) {
	for signal := range signals {
		ownerChanged := signal.Name == desktop.NameOwnerChanged && len(signal.Body) == 3
		switch {
		case ownerChanged && signal.Body[0] == any(service):
			d.mu.Lock()
			d.lose(func(s shown) bool { return signal.Body[1] == any(s.owner) })
			d.unlock()
		case signal.Path == servicePath:
			d.heed(signal)
		default:
			d.followLock()
		}
	}
	// Either the bus has ended, or we hung up on a silent service that still shows them.
	d.mu.Lock()
	defer d.unlock()
	if d.conn == conn && len(d.shown) > 0 && d.connect() != nil {
		d.lose(func(shown) bool { return true })
	}
}

// lose forgets the notifications that have gone with their service, and tells their senders. It needs the lock.
func (d *Notifier) lose(gone func(shown) bool) {
	d.shown = slices.DeleteFunc(d.shown, func(s shown) bool {
		if gone(s) && s.Lost != nil {
			go s.Lost()
		}
		return gone(s)
	})
}

// unlock ends a change to the shown notifications. Screen lockers are watched only while there are some.
func (d *Notifier) unlock() {
	defer d.mu.Unlock()
	switch watching := d.stopWatching != nil; {
	case len(d.shown) > 0 && !watching:
		var ctx context.Context
		ctx, d.stopWatching = context.WithCancel(context.Background())
		go presence.WatchLockers(ctx, d.followLock)
	case len(d.shown) == 0 && watching:
		d.stopWatching()
		d.stopWatching = nil
	}
}

// followLock makes the shown notifications discreet once the screen is locked. When it is unlocked, the
// sticky ones get their words back; a service would raise a new banner for each of the others.
func (d *Notifier) followLock() {
	d.mu.Lock()
	defer d.unlock()
	if len(d.shown) == 0 {
		return
	}
	locked := presence.ScreenLocked(context.Background())
	defer d.hangUpIfSilent().Stop()
	for i := range d.shown {
		s := &d.shown[i]
		if s.discreet == locked || !locked && !s.Sticky {
			continue
		}
		if d.reword(s, locked) != nil {
			return
		}
	}
}

func (d *Notifier) reword(s *shown, locked bool) error {
	can, err := xdg.GetCapabilities(d.conn)
	if err != nil {
		return err
	}
	m := s.asSeen(locked)
	m.Sound = false
	note := compose(m, can)
	note.ReplacesID = s.id
	note.AddHint(xdg.Hint{ID: "suppress-sound", Variant: dbus.MakeVariant(true)})
	id, err := xdg.SendNotification(d.conn, note)
	if err == nil {
		s.id, s.discreet = id, locked
	}
	return err
}

// heed acts on a signal. The library's own loop would panic on a malformed
// one, and does not tell who sent it.
func (d *Notifier) heed(signal *dbus.Signal) {
	if len(signal.Body) < 2 {
		return
	}
	d.mu.Lock()
	defer d.unlock()
	at := slices.IndexFunc(d.shown, func(s shown) bool { return s.owner == signal.Sender && signal.Body[0] == any(s.id) })
	if at < 0 {
		return
	}
	switch signal.Name {
	case service + ".NotificationClosed":
		// Nobody dismisses anything on a locked screen, but dunst closes one of any two that read alike.
		if s := &d.shown[at]; s.discreet && s.Sticky {
			s.id = 0
		} else {
			d.shown = slices.Delete(d.shown, at, at+1)
		}
	case service + ".ActionInvoked":
		for i, action := range d.shown[at].Actions {
			if signal.Body[1] == any(actionKey(i)) {
				go action.Do()
			}
		}
	}
}
