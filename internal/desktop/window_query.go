package desktop

import "slices"

// WindowQuery describes the window that is wanted. One process often has many, so
// Native and Titled break ties; neither can pick another process's window.
type WindowQuery struct {
	PIDs   []int // the nearest that has any window counts
	Native uint64
	Titled func(title string) bool // may be nil
}

// Owned returns all windows of the wanted process.
func (q WindowQuery) Owned(windows []Window) []Window {
	for _, pid := range q.PIDs {
		if owned := keep(windows, func(w Window) bool { return w.PID == pid && pid > 0 }); len(owned) > 0 {
			return owned
		}
	}
	return nil
}

// Pick returns the one window that fits. It never guesses.
func (q WindowQuery) Pick(windows []Window) (Window, error) {
	owned := q.Owned(windows)
	if len(owned) == 0 {
		return Window{}, ErrNoWindow
	}
	for _, fits := range []func(Window) bool{
		func(Window) bool { return true },
		func(w Window) bool { return q.Native != 0 && w.Native == q.Native },
		func(w Window) bool { return q.Titled != nil && q.Titled(w.Title) },
	} {
		if found := keep(owned, fits); len(found) == 1 {
			return found[0], nil
		}
	}
	return Window{}, ErrAmbiguous
}

func keep(windows []Window, fits func(Window) bool) []Window {
	return slices.DeleteFunc(slices.Clone(windows), func(w Window) bool { return !fits(w) })
}
