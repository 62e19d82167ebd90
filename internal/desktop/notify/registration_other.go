//go:build !windows

package notify

// IsRegistered reports whether Windows' registry names agentlight as a source of notifications.
func IsRegistered() bool { return false }

// Unregister takes that name out.
func Unregister() error { return nil }
