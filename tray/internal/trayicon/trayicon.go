// Package trayicon puts an icon with a tooltip and a menu in the system's tray.
// Only this package imports systray, and it works round that library's faults.
package trayicon

import (
	"runtime"
	"sync"

	"fyne.io/systray"

	"agentlight/internal/watch"
)

// Face is what the item shows while its menu is closed.
type Face struct {
	Icon    *Icon
	Spoken  string   // for screen readers
	Tooltip []string // lines of plain text
}

// Item is the process's one tray item. Call its methods from one goroutine.
type Item struct {
	// Absent reports why the item cannot be seen, or nil when it can again.
	Absent <-chan error
	absent chan error
	poke   chan struct{}

	// mu keeps changes apart from a reconnection, and clicks from changes.
	mu              sync.Mutex
	icon            *Icon
	spoken, tooltip string
	menu            []*node
}

// Run calls work with the item, and removes the item when work returns. It
// must be called on the main goroutine, and once in a process.
func Run(work func(*Item)) {
	absent := make(chan error, 1)
	run(&Item{Absent: absent, absent: absent, poke: make(chan struct{}, 1)}, work)
}

// report replaces any earlier report that nobody has read.
func (it *Item) report(err error) {
	select {
	case <-it.absent: //nolint:errcheck // an outdated report
	default:
	}
	it.absent <- err
}

// SetFace sends what differs from the last face, the icon first.
func (it *Item) SetFace(face Face) {
	it.mu.Lock()
	defer it.mu.Unlock()
	if face.Icon != it.icon {
		it.icon = face.Icon
		setIcon(face.Icon.data)
	}
	if tooltip := tooltipFor(runtime.GOOS, face); tooltip != it.tooltip {
		it.tooltip = tooltip
		systray.SetTooltip(tooltip)
	}
	if face.Spoken != it.spoken {
		it.spoken = face.Spoken
		setSpoken(face.Spoken)
	}
	watch.Wake(it.poke)
}
