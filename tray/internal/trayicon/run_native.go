//go:build darwin || windows

package trayicon

import (
	"errors"
	"runtime"
	"sync"
	"time"

	"fyne.io/systray"
)

// readyWait bounds the wait for systray, which never calls back on Windows
// if the taskbar refused its icon.
const readyWait = 10 * time.Second

// placingTime is how long the system may take to give a new icon its place.
const placingTime = 3 * time.Second

var errRefused = errors.New("the system refused the tray icon; start agentlight again once the taskbar is up")

// system is the item as systray has it.
type system struct {
	mu      sync.Mutex
	icon    *Icon
	tooltip string
	menu    menu
}

func run(it *Item, work func(*Item)) {
	stop := it.prepare()
	ready, ended := make(chan struct{}), make(chan struct{})
	go func() {
		select {
		case <-ready:
			defer time.AfterFunc(placingTime, func() {
				if err, known := errors.AsType[Hidden](hidden()); known {
					it.report(err)
				}
			}).Stop()
		case <-time.After(readyWait):
			it.report(errRefused)
		}
		work(it)
		close(ended)
		systray.Quit()
		stop()
	}()
	systray.Run(func() { close(ready) }, nil)
	<-ended
}

// SetFace sends what differs from the last face, the icon first. The tooltip carries the spoken words.
func (it *Item) SetFace(face Face) {
	it.mu.Lock()
	defer it.mu.Unlock()
	if face.Icon != it.icon {
		it.icon = face.Icon
		if !setIconItself(face.Icon) {
			systray.SetIcon(face.Icon.data)
		}
	}
	if tooltip := tooltipFor(runtime.GOOS, face); tooltip != it.tooltip {
		it.tooltip = tooltip
		systray.SetTooltip(tooltip)
	}
}

// SetMenu sends what differs from the last menu.
func (it *Item) SetMenu(entries []Entry) {
	it.mu.Lock()
	defer it.mu.Unlock()
	it.menu.set(entries)
}

// Locate asks the system whether it has the item.
func (it *Item) Locate() error { return locate() }

// PressLast has the system choose the menu's last entry.
func (it *Item) PressLast() error {
	it.mu.Lock()
	defer it.mu.Unlock()
	if len(it.menu) == 0 {
		return errNoMenu
	}
	return pressLast(it.menu[len(it.menu)-1])
}
