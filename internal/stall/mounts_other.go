//go:build !linux

package stall

// Reach returns path. Only Linux has anything to do first.
func Reach(path string) string { return path }

func networkMountOf(string) string { return "" }
