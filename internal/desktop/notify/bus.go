//go:build !darwin && !windows

package notify

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"sync"
	"time"

	xdg "github.com/esiqveland/notify"
	"github.com/gen2brain/beeep"
	"github.com/godbus/dbus/v5"

	"agentlight/internal/advice"
	"agentlight/internal/desktop"
	"agentlight/internal/desktop/presence"
)

const (
	service     = desktop.NotificationService
	servicePath = "/org/freedesktop/Notifications"
	answerWait  = 5 * time.Second
	// Some services never say that a notification has closed.
	maxShown = 100
)

// Notifier is the session's notification service. The zero value is ready for
// use, and connects when it first has something to show.
type Notifier struct {
	mu    sync.Mutex
	conn  *dbus.Conn
	bus   string  // the id of the last one that was reached
	shown []shown // oldest first
	// stopWatching ends the watch for screen lockers, and is nil while there is none.
	stopWatching context.CancelFunc
}

// shown is a notification that may still be on screen. A restarted service
// gives the same ids to other programs, so an id counts only with its owner.
type shown struct {
	Notification
	owner    string
	id       uint32 // 0 while the service has closed it behind a locked screen
	discreet bool   // it was sent for a locked screen
}

func (d *Notifier) show(m Notification) error {
	d.mu.Lock()
	defer d.unlock()
	if err := d.connect(); err != nil {
		return err
	}
	locked := presence.ScreenLocked(context.Background()) // if that changes, followLock comes after us
	defer d.hangUpIfSilent().Stop()
	err := d.send(m, locked)
	if refusal, ok := errors.AsType[dbus.Error](err); ok && refusal.Name == "org.freedesktop.DBus.Error.ServiceUnknown" {
		return desktop.ErrNoNotifications
	} else if err != nil && !d.conn.Connected() {
		return advice.New("the notification service did not answer", "restart it")
	} else if err != nil {
		return fmt.Errorf("cannot show a notification: %w", err)
	}
	return nil
}

func (d *Notifier) connect() error {
	if d.conn != nil && d.conn.Connected() {
		return nil
	}
	conn, err := desktop.SessionBus()
	if err != nil {
		return err
	}
	signals := make(chan *dbus.Signal, 32)
	conn.Signal(signals)
	defer time.AfterFunc(answerWait, func() { _ = conn.Close() }).Stop()
	ours := []dbus.MatchOption{dbus.WithMatchObjectPath(servicePath), dbus.WithMatchInterface(service)}
	for _, match := range append(presence.LockChanges(), ours, desktop.OwnerChanges(service)) {
		if err := conn.AddMatchSignal(match...); err != nil {
			_ = conn.Close()
			return fmt.Errorf("cannot listen to the notification service: %w", err)
		}
	}
	// The service, or the bus, may have ended while nobody listened.
	bus, owner := desktop.BusID(conn), desktop.Owner(conn, service)
	d.lose(func(s shown) bool { return bus != d.bus || s.owner != owner })
	d.conn, d.bus = conn, bus
	go d.listen(conn, signals)
	return nil
}

// hangUpIfSilent bounds the library's calls, which take no context.
func (d *Notifier) hangUpIfSilent() *time.Timer {
	conn := d.conn
	return time.AfterFunc(answerWait, func() { _ = conn.Close() })
}

func (d *Notifier) send(m Notification, locked bool) error {
	can, err := xdg.GetCapabilities(d.conn) // also starts a service that is only installed
	if err != nil {
		return err
	}
	entry := shown{Notification: m, discreet: locked}
	if err := d.conn.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, service).Store(&entry.owner); err != nil {
		return err
	}
	note := compose(m.asSeen(locked), can)
	if old, ok := d.take(m.Key); ok && old.owner == entry.owner {
		note.ReplacesID = old.id
	}
	entry.id, err = xdg.SendNotification(d.conn, note)
	if err != nil {
		return err
	}
	d.shown = append(d.shown, entry)
	if len(d.shown) > maxShown {
		d.dismiss(d.shown[0])
		d.shown = slices.Delete(d.shown, 0, 1)
	}
	if m.Sound && !slices.Contains(can, "sound") {
		beep()
	}
	return nil
}

// beep is best effort: a machine may have no way to make a sound, or a player that hangs.
func beep() {
	played := make(chan struct{})
	go func() { _ = beeep.Beep(beeep.DefaultFreq, beeep.DefaultDuration); close(played) }()
	select {
	case <-played:
	case <-time.After(time.Second):
	}
}

// compose fits a message to a service with the given capabilities.
func compose(m Notification, can []string) xdg.Notification {
	note := xdg.Notification{AppName: appName, Summary: m.Title, Body: m.Body}
	if slices.Contains(can, "body-markup") {
		note.Body = escapeMarkup(m.Body)
	}
	if !m.Sticky {
		note.ExpireTimeout = xdg.ExpireTimeoutSetByNotificationServer
	}
	note.SetUrgency(xdg.UrgencyNormal)                                              // a critical one would break through "do not disturb"
	note.AddHint(xdg.Hint{ID: "desktop-entry", Variant: dbus.MakeVariant(appName)}) // Plasma keeps no history without it
	if m.Sound {
		note.AddHint(xdg.HintSoundWithName("message-new-instant"))
	}
	if m.Icon != nil {
		// The library's type says premultiplied, but the protocol wants straight alpha.
		note.AddHint(xdg.HintImageDataRGBA((*image.RGBA)(m.Icon)))
	}
	// notify-osd, which has no actions, turns a message with any into a dialog.
	if slices.Contains(can, "actions") {
		for i, action := range m.Actions {
			note.Actions = append(note.Actions, xdg.Action{Key: actionKey(i), Label: action.Label})
		}
	}
	return note
}

func actionKey(i int) string {
	if i == 0 {
		return "default"
	}
	return strconv.Itoa(i)
}

func (d *Notifier) take(key string) (shown, bool) {
	at := slices.IndexFunc(d.shown, func(s shown) bool { return s.Key == key })
	if key == "" || at < 0 {
		return shown{}, false
	}
	entry := d.shown[at]
	d.shown = slices.Delete(d.shown, at, at+1)
	return entry, true
}

// dismiss is best effort: the notification, or its service, may be gone already.
func (d *Notifier) dismiss(s shown) {
	defer d.hangUpIfSilent().Stop()
	d.conn.Object(s.owner, servicePath).Call(service+".CloseNotification", 0, s.id)
}

// Withdraw takes the message with that key off the screen, and reports whether it was there.
func (d *Notifier) Withdraw(key string) bool {
	d.mu.Lock()
	defer d.unlock()
	entry, ok := d.take(key)
	ok = ok && d.connect() == nil
	if ok {
		d.dismiss(entry)
	}
	return ok
}

// Close withdraws the messages that offer actions, which nobody would answer
// any more, and leaves the bus.
func (d *Notifier) Close() {
	d.mu.Lock()
	defer d.unlock()
	if d.conn == nil {
		return
	}
	for _, entry := range d.shown {
		if len(entry.Actions) > 0 {
			d.dismiss(entry)
		}
	}
	_ = d.conn.Close()
	d.conn, d.shown = nil, nil
}
