//go:build !darwin

package desktop

// MayScript reports whether an application may be scripted with no dialog. Only macOS would show one.
func MayScript(string) bool { return true }

func offInLoginItems(string) bool { return false }
