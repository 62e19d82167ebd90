package trayicon

// prepare has nothing to wait for: the menu bar is up before any login item.
func prepare() (stop func()) { return func() {} }
