package trayicon

// On Windows systray does not tell of the menu, but an open one is a window that can be looked for.

func followOpening() {}

func noteClosed() {}

// MenuMayBeOpen reports whether the user may be aiming at an entry.
func MenuMayBeOpen() bool {
	const menuClass = "#32768"
	isVisible := user32.NewProc("IsWindowVisible")
	for window := nextWindow(0, menuClass); window != 0; window = nextWindow(window, menuClass) {
		if visible, _, _ := isVisible.Call(window); visible != 0 {
			return true
		}
	}
	return false
}
