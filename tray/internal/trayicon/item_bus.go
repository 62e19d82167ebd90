//go:build !darwin && !windows

package trayicon

import (
	"github.com/godbus/dbus/v5"
)

const (
	itemPath      = dbus.ObjectPath("/StatusNotifierItem")
	itemInterface = "org.kde.StatusNotifierItem"
)

type properties = map[string]dbus.Variant

type tooltip struct {
	IconName string
	Icon     []struct {
		Width, Height int32
		ARGB          []byte
	}
	Title, Body string
}

// exportItem offers no Activate, so that a panel opens the menu on either button.
func (s *system) exportItem(conn *dbus.Conn) error {
	return exportProperties(conn, itemPath, func() properties {
		s.mu.Lock()
		defer s.mu.Unlock()
		return properties{
			"Id": dbus.MakeVariant("agentlight"), "Category": dbus.MakeVariant("ApplicationStatus"), "Status": dbus.MakeVariant(s.status()),
			// No panel draws the title, and screen readers take it for the item's name.
			"Title":    dbus.MakeVariant(s.face.Spoken),
			"IconName": dbus.MakeVariant(""), "IconThemePath": dbus.MakeVariant(""),
			"IconPixmap": dbus.MakeVariantWithSignature([]pixmap{s.face.Icon.pixmap}, dbus.ParseSignatureMust("a(iiay)")),
			"ToolTip":    dbus.MakeVariant(tooltip{Title: tooltipFor("linux", s.face)}),
			"ItemIsMenu": dbus.MakeVariant(true), "Menu": dbus.MakeVariant(menuPath),
		}
	})
}

// status keeps AppIndicator from showing a second light beside our extension's.
func (s *system) status() string {
	if s.inShell {
		return "Passive"
	}
	return "Active"
}

// exportProperties serves read-only properties as they are at each question.
func exportProperties(conn *dbus.Conn, path dbus.ObjectPath, now func() properties) error {
	return conn.ExportMethodTable(map[string]any{
		"GetAll": func(string) (properties, *dbus.Error) { return now(), nil },
		"Get":    func(_, name string) (dbus.Variant, *dbus.Error) { return propertyIn(now(), name) },
	}, path, "org.freedesktop.DBus.Properties")
}

func propertyIn(all properties, name string) (dbus.Variant, *dbus.Error) {
	value, found := all[name]
	if !found {
		return value, dbus.NewError("org.freedesktop.DBus.Error.UnknownProperty", []any{name})
	}
	return value, nil
}
