//go:build !darwin && !windows

package trayicon

import (
	"errors"
	"slices"
	"strings"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
)

func (it *Item) nameOnBus() (name string, inShell bool, err error) {
	it.mu.Lock()
	defer it.mu.Unlock()
	if it.conn == nil {
		return "", false, errors.New("it is not on the session bus")
	}
	return it.conn.Names()[0], it.inShell, nil
}

// Locate asks the panel whether it has the item.
func (it *Item) Locate() error {
	if lack := desktop.Probe().Tray; lack != nil {
		return desktop.NotAllowed(lack.Error())
	}
	name, inShell, err := it.nameOnBus()
	if err != nil {
		return err
	} else if inShell {
		return desktop.NotAllowed("GNOME's extension draws it, and does not tell where")
	}
	conn, err := desktop.SessionBus()
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	var items []string
	err = conn.Object(desktop.TrayWatcher, "/StatusNotifierWatcher").StoreProperty(desktop.TrayWatcher+".RegisteredStatusNotifierItems", &items)
	if err == nil && !slices.ContainsFunc(items, func(item string) bool { return strings.HasPrefix(strings.Replace(item, "@", "/", 1)+"/", name+"/") }) {
		return errors.New("the panel does not list it")
	}
	return err
}

// PressLast reads the menu and chooses its last entry, as a panel would.
func (it *Item) PressLast() error {
	conn, err := desktop.SessionBus()
	if err != nil {
		return desktop.NotAllowed(err.Error())
	}
	defer func() { _ = conn.Close() }()
	name, _, err := it.nameOnBus()
	if err != nil {
		return err
	}
	var revision uint32
	var root, last layout
	menu := conn.Object(name, menuPath)
	if err := menu.Call(menuInterface+".GetLayout", 0, int32(0), int32(1), []string{}).Store(&revision, &root); err != nil {
		return err
	} else if len(root.Children) == 0 {
		return errNoMenu
	}
	if err := root.Children[len(root.Children)-1].Store(&last); err != nil {
		return err
	}
	return menu.Call(menuInterface+".Event", dbus.FlagNoReplyExpected, last.ID, "clicked", dbus.MakeVariant(""), uint32(0)).Err
}
