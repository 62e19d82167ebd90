package sessions

import (
	"time"

	"agentlight/internal/terminal"
)

// tabsFreshFor is how long a terminal's names are believed. It tells nobody of a new one, so it is
// asked again when a row that has a namesake changes, and never at rest.
const tabsFreshFor = 10 * time.Second

// tabList holds the names that the user gave the tabs or windows of one terminal.
type tabList struct {
	byPane map[string]string
	read   slowRead[map[string]string]
	readAt time.Time
}

// refreshTabs asks the terminal of a row for its names if that is due, and reports whether an answer has come.
func (t *Table) refreshTabs(e *entry, isNew bool, now time.Time) bool {
	server, _, known := terminal.Named(e.result.Session.Pane)
	if !known || t.TabNames == nil {
		return false
	}
	list := t.tabs[server]
	if list == nil {
		list = new(tabList)
		t.tabs[server] = list
	}
	if isNew && !now.Equal(list.readAt) || now.Sub(list.readAt).Abs() > tabsFreshFor {
		list.read.wanted, list.readAt = true, now
	}
	names, came := list.read.advance(t, server.Address, func() map[string]string { return t.TabNames(server) }, t.newsFor(e))
	if came {
		list.byPane = names
	}
	return came
}

// tabOf is the name that the user gave a row's tab or window, if it is known.
func (t *Table) tabOf(e *entry) string {
	if server, pane, _ := terminal.Named(e.result.Session.Pane); t.tabs[server] != nil {
		return t.tabs[server].byPane[pane]
	}
	return ""
}
