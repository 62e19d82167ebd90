//go:build !darwin && !windows

package trayicon

import (
	"context"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/presence"
	"agentlight/internal/watch"
)

const (
	// panelGrace is how long a panel may be away before that is worth a word:
	// at login it often starts after us.
	panelGrace = 3 * time.Second
	// busPatience is how long a lost bus is looked for by the clock. After
	// that only a change of the light prompts another try, so rest stays free.
	busPatience = time.Minute
)

// system is the item as the bus has it.
type system struct {
	poke chan struct{} // the face has changed

	mu      sync.Mutex
	conn    *dbus.Conn // nil while there is no bus
	face    Face
	inShell bool // our GNOME extension draws the item
	menu    busMenu
	opened  busMenu // the menu that the extension shows
}

func run(it *Item, work func(*Item)) {
	it.poke = make(chan struct{}, 1)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go it.stayOnBus(ctx)
	work(it)
}

// emit needs the lock. A bus that has gone is noticed elsewhere.
func (s *system) emit(path dbus.ObjectPath, signal string, values ...any) {
	if s.conn != nil {
		_ = s.conn.Emit(path, signal, values...)
	}
}

// stayOnBus exports the item on the session bus, and on its successors.
func (it *Item) stayOnBus(ctx context.Context) {
	select {
	case <-it.poke: // a panel that first meets an item with no icon may keep it blank
	case <-ctx.Done():
		return
	}
	for lost := time.Now(); ctx.Err() == nil; {
		if err := it.serveBus(ctx); err != nil {
			it.report(err)
		} else {
			lost = time.Now()
		}
		var retry <-chan time.Time
		if away := time.Since(lost); away < busPatience && desktop.BusAddress() != "" {
			retry = time.After(50*time.Millisecond + away/4)
		}
		select {
		case <-retry:
		case <-it.poke:
		case <-ctx.Done():
		}
	}
}

// serveBus returns nil when a bus that it had reached goes away.
func (it *Item) serveBus(ctx context.Context) error {
	conn, err := desktop.SessionBus()
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	hosts := make(chan *dbus.Signal, 8)
	conn.Signal(hosts)
	for _, name := range []string{desktop.TrayWatcher, desktop.ShellExtension} {
		if err := conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, name)); err != nil {
			return err
		}
	}
	for _, export := range []func(*dbus.Conn) error{it.exportItem, it.exportMenu, it.exportToShell} {
		if err := export(conn); err != nil {
			return err
		}
	}
	it.setConn(conn)
	defer it.setConn(nil)
	it.followHosts(ctx, conn, hosts)
	return nil
}

func (s *system) setConn(conn *dbus.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conn = conn
}

// followHosts offers the item to each panel that appears, and to our extension.
func (it *Item) followHosts(ctx context.Context, conn *dbus.Conn, hosts <-chan *dbus.Signal) {
	for panel := ""; ; {
		inShell := desktop.HasOwner(conn, desktop.ShellExtension)
		it.setInShell(inShell)
		var owner string
		_ = conn.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, desktop.TrayWatcher).Store(&owner) // it fails if there is none
		// Some panels answer a second registration by dropping the item and adding it anew.
		if owner != "" && owner != panel {
			go register(ctx, conn, owner)
		}
		panel = owner
		var missed <-chan time.Time
		if inShell || panel != "" {
			it.report(nil)
		} else {
			missed = time.After(panelGrace)
		}
		for waiting := true; waiting; {
			select {
			case <-missed:
				if !presence.ScreenLocked(ctx) { // GNOME stops its extensions meanwhile
					it.report(desktop.NoTray())
				}
			case signal, open := <-hosts:
				if !open {
					return
				}
				waiting = signal.Name != "org.freedesktop.DBus.NameOwnerChanged"
			case <-ctx.Done():
				return
			}
		}
	}
}

// register tries a few times, as a panel may take its name before it can answer.
func register(ctx context.Context, conn *dbus.Conn, panel string) {
	for pause := 100 * time.Millisecond; pause < panelGrace; pause *= 2 {
		call := conn.Object(panel, "/StatusNotifierWatcher").CallWithContext(ctx, desktop.TrayWatcher+".RegisterStatusNotifierItem", 0, string(itemPath))
		if call.Err == nil {
			return
		}
		time.Sleep(pause)
	}
}

// SetFace sends what differs from the last face, the icon first.
func (it *Item) SetFace(face Face) {
	it.mu.Lock()
	defer it.mu.Unlock()
	changed := false
	for _, part := range []struct {
		differs bool
		signal  string
	}{
		{face.Icon != it.face.Icon, ".NewIcon"},
		{tooltipFor("linux", face) != tooltipFor("linux", it.face), ".NewToolTip"},
		{face.Spoken != it.face.Spoken, ".NewTitle"},
	} {
		changed = changed || part.differs
		if part.differs && !it.inShell {
			it.emit(itemPath, itemInterface+part.signal) // the panel's question waits for the lock
		}
	}
	it.face = face
	if changed {
		it.showInShell()
	}
	watch.Wake(it.poke)
}
