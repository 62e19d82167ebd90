//go:build !darwin && !windows

package trayicon

import (
	"encoding/json"
	"strings"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
)

// Our GNOME extension is sent each face, and asks for the menu only when the user opens it.

// setInShell hands the item to the extension, or back to the panel.
func (s *system) setInShell(inShell bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inShell != inShell {
		s.inShell = inShell
		s.emit(itemPath, itemInterface+".NewStatus", s.status())
		if !inShell { // the panel was told nothing meanwhile
			for _, signal := range []string{".NewIcon", ".NewToolTip", ".NewTitle"} {
				s.emit(itemPath, itemInterface+signal)
			}
			s.emitRows(s.menu.shown(nil))
			s.emit(menuPath, menuInterface+".LayoutUpdated", s.menu.revision, int32(0))
		}
	}
	s.showInShell()
}

// showInShell needs the lock, and does not wait for a busy shell.
func (s *system) showInShell() {
	if s.inShell && s.conn != nil {
		s.conn.Object(desktop.ShellExtension, desktop.ShellExtensionPath).Go(desktop.ShellExtension+".Show",
			dbus.FlagNoAutoStart|dbus.FlagNoReplyExpected, nil, s.face.Icon.data, s.face.Spoken, strings.Join(s.face.Tooltip, "\n"))
	}
}

// shellEntry is an entry as the extension reads it.
type shellEntry struct {
	ID        int32        `json:"id"`
	Label     string       `json:"label"`
	Icon      []byte       `json:"icon,omitempty"`
	Separator bool         `json:"separator,omitempty"`
	Checked   bool         `json:"checked,omitempty"`
	Disabled  bool         `json:"disabled,omitempty"`
	Entries   []shellEntry `json:"entries,omitempty"`
}

func (m *busMenu) forShell(parent int32) (entries []shellEntry) {
	for _, id := range m.row(parent).children {
		r := m.row(id)
		e := shellEntry{ID: id, Label: r.Label, Separator: r.Separator, Checked: r.Checked, Disabled: r.Disabled, Entries: m.forShell(id)}
		if r.Icon != nil {
			e.Icon = r.Icon.data
		}
		entries = append(entries, e)
	}
	return entries
}

// exportToShell keeps the menu as it was opened, so that a click does what its row says.
func (s *system) exportToShell(conn *dbus.Conn) error {
	return conn.ExportMethodTable(map[string]any{
		"Open": func() (string, *dbus.Error) {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.opened = s.menu
			document, _ := json.Marshal(append([]shellEntry{}, s.opened.forShell(0)...))
			return string(document), nil
		},
		"Click": func(id int32) *dbus.Error {
			s.mu.Lock()
			defer s.mu.Unlock()
			if click := s.opened.row(id).click(); click != nil {
				go click()
			}
			return nil
		},
	}, "/org/agentlight/Menu", "org.agentlight.Menu")
}
