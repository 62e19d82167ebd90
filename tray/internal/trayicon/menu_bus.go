//go:build !darwin && !windows

package trayicon

import (
	"slices"

	"github.com/godbus/dbus/v5"
)

const (
	menuPath      = itemPath + "/menu"
	menuInterface = "com.canonical.dbusmenu"
)

// busMenu lists the entries with each before its children. An entry's place is its id,
// and the root has 0. A panel never hears of the hidden ones.
type busMenu struct {
	rows     []row
	revision uint32
}

type row struct {
	Entry
	children []int32 // those that are shown
}

func flatten(rows []row, e Entry) []row {
	id := len(rows)
	rows = append(rows, row{Entry: e})
	for _, child := range e.Entries {
		child.Hidden = child.Hidden || e.Hidden
		if !child.Hidden {
			rows[id].children = append(rows[id].children, int32(len(rows)))
		}
		rows = flatten(rows, child)
	}
	return rows
}

func (r row) properties() properties {
	if r.Separator {
		return properties{"type": dbus.MakeVariant("separator")}
	}
	all := properties{"label": dbus.MakeVariant(labelFor("linux", r.Label)), "enabled": dbus.MakeVariant(!r.Disabled)}
	if r.Icon != nil {
		all["icon-data"] = dbus.MakeVariant(r.Icon.data)
	}
	if r.Checkbox {
		all["toggle-type"], all["toggle-state"] = dbus.MakeVariant("checkmark"), dbus.MakeVariant(int32(0))
	}
	if r.Checkbox && r.Checked {
		all["toggle-state"] = dbus.MakeVariant(int32(1))
	}
	if len(r.Entries) > 0 {
		all["children-display"] = dbus.MakeVariant("submenu")
	}
	return all
}

// click returns what a click on the row does, or nil.
func (r row) click() func() {
	if r.Hidden || r.Disabled {
		return nil
	}
	return r.Click
}

// rowProperties and layout are the protocol's (ia{sv}) and (ia{sv}av).
type (
	rowProperties struct {
		ID         int32
		Properties properties
	}
	layout struct {
		ID         int32
		Properties properties
		Children   []dbus.Variant
	}
)

// replace takes a new menu, and returns the rows that read differently and whether any came or went.
func (m *busMenu) replace(entries []Entry) (changed []rowProperties, reshaped bool) {
	old := m.rows
	m.rows = flatten(nil, Entry{Entries: entries})
	reshaped = !slices.EqualFunc(old, m.rows, func(a, b row) bool { return a.Hidden == b.Hidden })
	if reshaped {
		m.revision++
	}
	for id, now := range m.rows[:min(len(old), len(m.rows))] {
		was := old[id]
		same := was.Label == now.Label && was.Icon == now.Icon && was.Checked == now.Checked && was.Disabled == now.Disabled
		if !same && !was.Hidden && !now.Hidden {
			changed = append(changed, rowProperties{int32(id), now.properties()})
		}
	}
	return changed, reshaped
}

func (m *busMenu) row(id int32) row {
	if id < 0 || int(id) >= len(m.rows) {
		return row{Entry: Entry{Hidden: true}}
	}
	return m.rows[id]
}

// layout goes so many levels down, or all the way for a negative depth.
func (m *busMenu) layout(id, depth int32) layout {
	l := layout{ID: id, Properties: m.row(id).properties()}
	for _, child := range m.row(id).children {
		if depth != 0 {
			l.Children = append(l.Children, dbus.MakeVariant(m.layout(child, depth-1)))
		}
	}
	return l
}

// SetMenu sends what differs from the last menu. Only a new shape makes the panel read it again.
func (it *Item) SetMenu(entries []Entry) {
	it.mu.Lock()
	defer it.mu.Unlock()
	changed, reshaped := it.menu.replace(entries)
	if len(changed) > 0 && !it.inShell {
		it.emitRows(changed)
	}
	if reshaped && !it.inShell {
		it.emit(menuPath, menuInterface+".LayoutUpdated", it.menu.revision, int32(0))
	}
}

func (s *system) emitRows(rows []rowProperties) {
	var noneRemoved []struct {
		ID    int32
		Names []string
	}
	s.emit(menuPath, menuInterface+".ItemsPropertiesUpdated", rows, noneRemoved)
}

// shown returns the rows with these ids, or all, each before its children: libdbusmenu
// loses a child whose parent it does not know yet.
func (m *busMenu) shown(ids []int32) (rows []rowProperties) {
	for id, r := range m.rows {
		if !r.Hidden && (len(ids) == 0 || slices.Contains(ids, int32(id))) {
			rows = append(rows, rowProperties{int32(id), r.properties()})
		}
	}
	return rows
}

type menuEvent struct {
	ID   int32
	Kind string
	Data dbus.Variant
	Time uint32
}

func (s *system) exportMenu(conn *dbus.Conn) error {
	current := func() *busMenu { // its rows are never changed in place
		s.mu.Lock()
		defer s.mu.Unlock()
		return &busMenu{s.menu.rows, s.menu.revision}
	}
	event := func(id int32, kind string, _ dbus.Variant, _ uint32) *dbus.Error {
		if click := current().row(id).click(); kind == "clicked" && click != nil {
			go click()
		}
		return nil
	}
	err := conn.ExportMethodTable(map[string]any{
		"GetLayout": func(id, depth int32, _ []string) (uint32, layout, *dbus.Error) {
			m := current()
			return m.revision, m.layout(id, depth), nil
		},
		"GetGroupProperties": func(ids []int32, _ []string) ([]rowProperties, *dbus.Error) { return current().shown(ids), nil },
		"GetProperty": func(id int32, name string) (dbus.Variant, *dbus.Error) {
			return propertyIn(current().row(id).properties(), name)
		},
		"Event": event,
		"EventGroup": func(events []menuEvent) (unknown []int32, _ *dbus.Error) {
			for _, e := range events {
				_ = event(e.ID, e.Kind, e.Data, e.Time) // it never fails
			}
			return nil, nil
		},
		"AboutToShow":      func(int32) (needsUpdate bool, _ *dbus.Error) { return false, nil },
		"AboutToShowGroup": func([]int32) (needUpdates, unknown []int32, _ *dbus.Error) { return nil, nil, nil },
	}, menuPath, menuInterface)
	if err != nil {
		return err
	}
	return exportProperties(conn, menuPath, func() properties {
		return properties{
			"Version": dbus.MakeVariant(uint32(3)), "Status": dbus.MakeVariant("normal"),
			"TextDirection": dbus.MakeVariant("ltr"), "IconThemePath": dbus.MakeVariant([]string{}),
		}
	})
}
