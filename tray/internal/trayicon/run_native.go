//go:build darwin || windows

package trayicon

import (
	"errors"
	"time"

	"fyne.io/systray"
)

// readyWait bounds the wait for systray, which never calls back on Windows
// if the taskbar refused its icon.
const readyWait = 10 * time.Second

var errRefused = errors.New("the system refused the tray icon; start agentlight again once the taskbar is up")

func run(it *Item, work func(*Item)) {
	stop := prepare()
	ready, ended := make(chan struct{}), make(chan struct{})
	go func() {
		select {
		case <-ready:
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

func setIcon(data []byte) { systray.SetIcon(data) }

// setSpoken does nothing, as the tooltip carries the words here. On macOS a
// title would be drawn beside the icon.
func setSpoken(string) {}
