//go:build !darwin && !windows

package window

// native is for the systems that have a desktop of their own.
func native() Manager { return nil }
