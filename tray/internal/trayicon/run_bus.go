//go:build !darwin && !windows

package trayicon

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
	"agentlight/internal/desktop/presence"
	"agentlight/internal/retry"
	"agentlight/internal/watch"
)

const (
	// panelGrace is how long a panel may be away before that is worth a word:
	// at login it often starts after us.
	panelGrace = 3 * time.Second
	// busPatience is how long a lost bus is looked for by the clock. After
	// that only a change of the light prompts another try, so rest stays free.
	busPatience = time.Minute
	// menuPause is the least time between two changes of a panel's menu. The
	// panel answers each by reading the whole menu again, which delays the icon.
	menuPause = time.Second
)

// system is the item as the bus has it. At most one host draws it: our GNOME extension, or else a panel.
type system struct {
	poke chan struct{} // the face has changed

	mu      sync.Mutex
	face    Face
	entries []Entry
	conn    *dbus.Conn // our own, on which the extension is served; nil while there is no bus
	inShell bool       // the extension draws the item
	panel   *panelItem // set while a panel does

	menuSent time.Time   // when the panel was last given the entries
	menuDue  *time.Timer // gives it them again
}

func run(it *Item, work func(*Item)) {
	it.poke = make(chan struct{}, 1)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go it.stayOnBus(ctx)
	work(it)
}

// stayOnBus offers the item on the session bus, and on its successors.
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
		var again <-chan time.Time
		if away := time.Since(lost); away < busPatience && desktop.BusAddress() != "" {
			again = time.After(50*time.Millisecond + away/4)
		}
		select {
		case <-again:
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
		if err := conn.AddMatchSignal(desktop.OwnerChanges(name)...); err != nil {
			return err
		}
	}
	if err := it.exportToShell(conn); err != nil {
		return err
	}
	defer it.setShell(nil, false)
	defer it.leavePanel()
	return it.followHosts(ctx, conn, hosts)
}

// followHosts hands the item to our extension, or to each panel that appears.
func (it *Item) followHosts(ctx context.Context, conn *dbus.Conn, hosts <-chan *dbus.Signal) error {
	var joined string        // the panel that has the item
	var lost <-chan struct{} // closes with systray's connection
	for {
		inShell, panel := desktop.HasOwner(conn, desktop.ShellExtension), ""
		if !inShell {
			panel = desktop.Owner(conn, desktop.TrayWatcher)
		}
		it.setShell(conn, inShell)
		if panel != joined {
			it.leavePanel()
			joined, lost = "", nil
		}
		if panel != joined {
			awaitPanel(ctx, conn, panel)
			item, err := it.joinPanel()
			if err != nil {
				return err
			}
			joined, lost = panel, item.conn.Context().Done()
			go it.completeMenu(item, panel)
		}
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
					return nil
				}
				waiting = signal.Name != desktop.NameOwnerChanged
			case <-lost:
				return nil
			case <-ctx.Done():
				return nil
			}
		}
	}
}

// awaitPanel gives a panel time to get ready, since systray offers its item only once. It may take its
// name before it can answer, and Waybar can overlook an item that comes before its own host has registered.
func awaitPanel(ctx context.Context, conn *dbus.Conn, panel string) {
	ctx, cancel := context.WithTimeout(ctx, panelGrace)
	defer cancel()
	for !hasHost(ctx, conn, panel) {
		if !retry.Sleep(ctx, 100*time.Millisecond) {
			return
		}
	}
}

func hasHost(ctx context.Context, conn *dbus.Conn, panel string) (has bool) {
	return askPanel(ctx, conn, panel, "IsStatusNotifierHostRegistered", &has) == nil && has
}

// askPanel reads a property of the panel's list of items.
func askPanel(ctx context.Context, conn *dbus.Conn, panel, property string, value any) error {
	return conn.Object(panel, "/StatusNotifierWatcher").
		CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, desktop.TrayWatcher, property).Store(value)
}

func (s *system) joinPanel() (item *panelItem, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.panel, err = newPanelItem(s.face, s.entries)
	return s.panel, err
}

// completeMenu gives a panel the whole menu once it has had the time to read the first levels. Nothing tells when
// it has. A panel can stall for seconds at login, so only the time in which it answers calls counts.
func (s *system) completeMenu(item *panelItem, panel string) {
	const rounds = 10
	ctx, cancel := context.WithTimeout(item.conn.Context(), busPatience)
	defer cancel()
	for range rounds {
		hasHost(ctx, item.conn, panel) // any answer will do
		retry.Sleep(ctx, menuPause/rounds)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	item.takesChanges = true
	s.sendMenuSoon()
}

func (s *system) leavePanel() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.panel != nil {
		s.panel.close()
		s.panel = nil
	}
}

// SetFace sends what differs from the last face. SetMenu must have been called before.
func (it *Item) SetFace(face Face) {
	it.mu.Lock()
	defer it.mu.Unlock()
	if face.Icon != it.face.Icon || face.Spoken != it.face.Spoken || !slices.Equal(face.Tooltip, it.face.Tooltip) {
		it.face = face
		it.showInShell()
		if it.panel != nil {
			it.panel.setFace(face)
		}
	}
	watch.Wake(it.poke)
}

// SetMenu sends a panel what differs from the last menu. Changes within menuPause of the last are sent together.
func (it *Item) SetMenu(entries []Entry) {
	it.mu.Lock()
	defer it.mu.Unlock()
	it.entries = entries
	it.sendMenuSoon()
}

// sendMenuSoon needs the lock.
func (s *system) sendMenuSoon() {
	if s.menuDue != nil {
		s.menuDue.Stop()
	}
	if panel := s.panel; panel != nil && panel.takesChanges {
		s.menuDue = time.AfterFunc(menuPause-time.Since(s.menuSent), func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.panel == panel {
				panel.menu.set(s.entries)
				s.menuSent = time.Now()
			}
		})
	}
}
