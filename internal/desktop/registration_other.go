//go:build !windows

package desktop

// IsRegistered reports whether Windows' registry names agentlight as a source of notifications.
func IsRegistered() bool { return false }

// Unregister takes that name out.
func Unregister() error { return nil }

// PrivateStore returns the packaged Windows app in whose own store a path really lies, or "".
func PrivateStore(string) string { return "" }
