//go:build !darwin && !windows

package trayicon

import (
	"context"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
)

const (
	// panelGrace is how long a panel may be away before that is worth a word:
	// at login it often starts after us.
	panelGrace = 3 * time.Second
	// busPatience is how long a lost bus is looked for by the clock. After
	// that only a change of the light prompts another try, so rest stays free.
	busPatience = time.Minute
)

func run(it *Item, work func(*Item)) {
	// systray logs what Absent reports in plainer words.
	log.SetOutput(io.Discard)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go it.stayOnBus(ctx)
	work(it)
}

// stayOnBus exports the item on the session bus, and on its successors.
func (it *Item) stayOnBus(ctx context.Context) {
	// With no onReady, systray can be started again on a new connection.
	export, _ := systray.RunWithExternalLoop(nil, nil)
	select {
	case <-it.poke: // a panel that first meets an item with no icon may keep it blank
	case <-ctx.Done():
		return
	}
	for lost := time.Now(); ctx.Err() == nil; {
		if err := it.serveBus(ctx, export); err != nil {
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
func (it *Item) serveBus(ctx context.Context, export func()) error {
	own, err := desktop.SessionBus()
	if err != nil {
		return err
	}
	defer func() { _ = own.Close() }()
	// systray uses the shared connection, which would run dbus-launch if it found no address.
	if err := os.Setenv("DBUS_SESSION_BUS_ADDRESS", desktop.BusAddress()); err != nil {
		return err
	}
	shared, err := dbus.SessionBus()
	if err != nil {
		return err
	}
	defer func() { _ = shared.Close() }()
	panels := make(chan *dbus.Signal, 8)
	own.Signal(panels)
	err = own.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, desktop.TrayWatcher))
	if err != nil {
		return err
	}
	it.exportOn(shared, export)
	it.followPanels(ctx, own, shared, panels)
	return nil
}

func (it *Item) exportOn(shared *dbus.Conn, export func()) {
	it.mu.Lock()
	defer it.mu.Unlock()
	// The title at this moment becomes the id by which panels remember the item.
	systray.SetTitle("agentlight")
	export()
	if shared.Connected() {
		systray.SetTitle(it.spoken)
	}
}

// followPanels registers the item with each panel that appears. systray does so
// too, but stops for good at the first signal that it does not expect.
func (it *Item) followPanels(ctx context.Context, own, shared *dbus.Conn, panels <-chan *dbus.Signal) {
	for {
		var missed <-chan time.Time
		if desktop.HasOwner(own, desktop.TrayWatcher) {
			register(ctx, shared)
			it.report(nil)
		} else {
			missed = time.After(panelGrace)
		}
		for waiting := true; waiting; {
			select {
			case <-missed:
				it.report(desktop.ErrNoTray)
			case signal, open := <-panels:
				if !open {
					return
				}
				waiting = signal.Name != "org.freedesktop.DBus.NameOwnerChanged"
			case <-shared.Context().Done():
				return
			case <-ctx.Done():
				return
			}
		}
	}
}

// register tells the panel about the item, unless systray has done so by now:
// some panels answer a second registration by dropping the item and adding it anew.
func register(ctx context.Context, shared *dbus.Conn) {
	ctx, cancel := context.WithTimeout(ctx, panelGrace)
	defer cancel()
	select {
	case <-time.After(300 * time.Millisecond):
	case <-ctx.Done():
	}
	watcher := shared.Object(desktop.TrayWatcher, "/StatusNotifierWatcher")
	var items []string
	_ = watcher.CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart,
		desktop.TrayWatcher, "RegisteredStatusNotifierItems").Store(&items) // no answer is no item
	if !listed(items, shared.Names()[0]) {
		watcher.CallWithContext(ctx, desktop.TrayWatcher+".RegisterStatusNotifierItem", dbus.FlagNoAutoStart, "/StatusNotifierItem")
	}
}

// listed finds a connection among items, which are spelled NAME, NAME/PATH or NAME@PATH.
func listed(items []string, name string) bool {
	return slices.ContainsFunc(items, func(item string) bool {
		rest, ok := strings.CutPrefix(item, name)
		return ok && (rest == "" || rest[0] == '/' || rest[0] == '@')
	})
}

func setIcon(data []byte) {
	// systray panics when the bus has gone. It has kept the icon by then, for the next bus.
	defer func() { _ = recover() }()
	systray.SetIcon(data)
}

// setSpoken sets the title, which no panel draws and screen readers take for the item's name.
func setSpoken(spoken string) { systray.SetTitle(spoken) }
