//go:build !darwin && !windows

package desktop

// native is for the systems that have a desktop of their own.
func native() WindowManager { return nil }
