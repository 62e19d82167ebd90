//go:build !windows

package login

// PrivateStore returns the packaged Windows app in whose own store a path really lies, or "".
func PrivateStore(string) string { return "" }
