//go:build !darwin && !windows

package trayicon

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
)

// inspect lends use a new connection, and the item's name on the bus: systray's
// while a panel has the item, and otherwise the one that the extension calls.
func (it *Item) inspect(use func(conn *dbus.Conn, name string, inPanel bool) error) error {
	conn, err := desktop.SessionBus()
	if err != nil {
		return desktop.NotAllowed(err.Error())
	}
	defer func() { _ = conn.Close() }()
	it.mu.Lock()
	own, panel := it.conn, it.panel
	it.mu.Unlock()
	switch {
	case panel != nil:
		return use(conn, panel.conn.Names()[0], true)
	case own != nil:
		return use(conn, own.Names()[0], false)
	}
	return errors.New("it is not on the session bus")
}

// Locate asks the panel whether it has the item.
func (it *Item) Locate() error {
	if lack := desktop.Probe().Tray; lack != nil {
		return desktop.NotAllowed(lack.Error())
	}
	return it.inspect(func(conn *dbus.Conn, name string, _ bool) error {
		if desktop.HasOwner(conn, desktop.ShellExtension) {
			return desktop.NotAllowed("GNOME's extension draws it, and does not tell where")
		}
		var items []string
		err := askPanel(context.Background(), conn, desktop.TrayWatcher, "RegisteredStatusNotifierItems", &items)
		if err == nil && !slices.ContainsFunc(items, func(item string) bool { return strings.HasPrefix(strings.Replace(item, "@", "/", 1)+"/", name+"/") }) {
			return errors.New("the panel does not list it")
		}
		return err
	})
}

// PressLast reads the menu and chooses its last entry, as a panel or the extension would.
func (it *Item) PressLast() error {
	return it.inspect(func(conn *dbus.Conn, name string, inPanel bool) error {
		if !inPanel {
			return pressLastAsShell(conn.Object(name, shellMenuPath))
		}
		return pressLastAsPanel(conn.Object(name, "/StatusNotifierItem/menu"))
	})
}

func pressLastAsShell(menu dbus.BusObject) error {
	var document string
	var entries []shellEntry
	if err := menu.Call(shellMenuInterface+".Open", 0).Store(&document); err != nil {
		return err
	}
	if json.Unmarshal([]byte(document), &entries) != nil || len(entries) == 0 {
		return errNoMenu
	}
	return menu.Call(shellMenuInterface+".Click", dbus.FlagNoReplyExpected, entries[len(entries)-1].ID).Err
}

func pressLastAsPanel(menu dbus.BusObject) error {
	const dbusMenu = "com.canonical.dbusmenu"
	var revision uint32
	var root, last struct {
		ID         int32
		Properties map[string]dbus.Variant
		Children   []dbus.Variant
	}
	if err := menu.Call(dbusMenu+".GetLayout", 0, int32(0), int32(1), []string{}).Store(&revision, &root); err != nil {
		return err
	} else if len(root.Children) == 0 {
		return errNoMenu
	}
	if err := root.Children[len(root.Children)-1].Store(&last); err != nil {
		return err
	}
	return menu.Call(dbusMenu+".Event", dbus.FlagNoReplyExpected, last.ID, "clicked", dbus.MakeVariant(""), uint32(0)).Err
}
