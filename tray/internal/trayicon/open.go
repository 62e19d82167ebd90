//go:build !windows

package trayicon

import (
	"sync/atomic"
	"time"

	"fyne.io/systray"
)

// longestOpen is how long a menu is taken to stay open. systray tells when it opens, but not when it closes.
const longestOpen = time.Minute

var openedAt atomic.Pointer[time.Time]

func followOpening() {
	for range systray.TrayOpenedCh {
		openedAt.Store(new(time.Now()))
	}
}

func noteClosed() { openedAt.Store(nil) }

// MenuMayBeOpen reports whether the user may be aiming at an entry.
func MenuMayBeOpen() bool {
	at := openedAt.Load()
	return at != nil && time.Since(*at) < longestOpen
}
