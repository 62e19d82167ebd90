//go:build !darwin

package window

// MayScript reports whether an application may be scripted with no dialog. Only macOS would show one.
func MayScript(string) bool { return true }
