package tray

import (
	"slices"

	"agentlight/internal/status"
)

// menuRow is a session's place in the menu.
type menuRow struct {
	status.Session
	gone bool // it has ended while the menu is open
}

// menuRows lists the most urgent sessions. Those that an open menu shows keep their places,
// so that a click goes to the row that it was aimed at.
func (v view) menuRows(onScreen []menuRow) []menuRow {
	rows := slices.Clone(onScreen)
	for i := range rows {
		rows[i].gone = true
	}
	for _, s := range v.ByAttention() {
		if i := slices.IndexFunc(onScreen, func(r menuRow) bool { return r.ID == s.ID }); i >= 0 {
			rows[i] = menuRow{Session: s}
		} else if len(rows) < sessionRows {
			rows = append(rows, menuRow{Session: s})
		} else if len(onScreen) == 0 {
			break
		}
	}
	return rows
}

func sameOrder(a, b []menuRow) bool {
	return slices.EqualFunc(a, b, func(a, b menuRow) bool { return a.ID == b.ID })
}
