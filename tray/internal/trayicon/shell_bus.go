//go:build !darwin && !windows

package trayicon

import (
	"encoding/json"
	"strings"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/desktop"
)

// Our GNOME extension is sent each face, and asks for the menu only when the user opens it.

const shellMenuPath, shellMenuInterface = "/org/agentlight/Menu", "org.agentlight.Menu"

// setShell says on which connection the extension is served, and whether it runs.
func (s *system) setShell(conn *dbus.Conn, runs bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.conn, s.inShell = conn, runs
	s.showInShell()
}

// showInShell needs the lock, and does not wait for a busy shell.
func (s *system) showInShell() {
	if s.inShell {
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

// shellClicks holds, by id, what each entry of an opened menu does.
type shellClicks map[int32]func()

// describe leaves out the hidden entries, and notes the clicks of those that the user can choose.
func (c shellClicks) describe(entries []Entry, reachable bool) []shellEntry {
	described := []shellEntry{}
	for _, e := range entries {
		if e.Hidden {
			continue
		}
		id, offered := int32(len(c)+1), reachable && !e.Disabled
		c[id] = nil
		if offered {
			c[id] = e.Click
		}
		entry := shellEntry{ID: id, Label: e.Label, Separator: e.Separator, Checked: e.Checked, Disabled: e.Disabled, Entries: c.describe(e.Entries, offered)}
		if e.Icon != nil {
			entry.Icon = e.Icon.data
		}
		described = append(described, entry)
	}
	return described
}

// exportToShell keeps the menu as it was opened, so that a click does what its row says.
func (s *system) exportToShell(conn *dbus.Conn) error {
	var opened shellClicks
	return conn.ExportMethodTable(map[string]any{
		"Open": func() (string, *dbus.Error) {
			s.mu.Lock()
			defer s.mu.Unlock()
			opened = shellClicks{}
			document, _ := json.Marshal(opened.describe(s.entries, true))
			return string(document), nil
		},
		"Click": func(id int32) *dbus.Error {
			s.mu.Lock()
			defer s.mu.Unlock()
			if click := opened[id]; click != nil {
				go click()
			}
			return nil
		},
	}, shellMenuPath, shellMenuInterface)
}
