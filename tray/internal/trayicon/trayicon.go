// Package trayicon puts an icon with a tooltip and a menu in the system's tray, through
// systray. On GNOME it hands them to our extension instead, while that runs.
package trayicon

import (
	"errors"

	"agentlight/internal/desktop"
)

// Face is what the item shows while its menu is closed.
type Face struct {
	Icon    *Icon
	Spoken  string   // for screen readers
	Tooltip []string // lines of plain text
}

// Entry is one line of the menu. systray can only append, so every menu given
// to SetMenu must have the shape of the first; spare entries are Hidden.
type Entry struct {
	Label     string // plain text
	Icon      *Icon
	Click     func() // runs on another goroutine
	Entries   []Entry
	Separator bool
	Checkbox  bool
	Checked   bool
	Disabled  bool
	Hidden    bool
}

// Item is the process's one tray item. Call its methods from one goroutine.
type Item struct {
	// Absent reports why the item cannot be seen, or nil when it can again.
	Absent <-chan error
	absent chan error
	// Reopened receives when the user starts the running program again, as only macOS tells.
	Reopened <-chan struct{}
	reopened chan struct{}
	system
}

// Hidden is what Absent reports when the system has the item and keeps it out of sight.
type Hidden struct {
	desktop.Lack
	// Reveal changes the system's setting, and is for the user's click. It is nil if there is no way.
	Reveal func() error
}

var errNoMenu = errors.New("its menu is empty")

// Run calls work with the item, and removes the item when work returns. It
// must be called on the main goroutine, and once in a process.
func Run(work func(*Item)) {
	absent, reopened := make(chan error, 1), make(chan struct{}, 1)
	go followOpening()
	run(&Item{Absent: absent, absent: absent, Reopened: reopened, reopened: reopened}, work)
}

// report replaces any earlier report that nobody has read.
func (it *Item) report(err error) {
	select {
	case <-it.absent: //nolint:errcheck // an outdated report
	default:
	}
	it.absent <- err
}
