//go:build !linux

package files

func replace(from, to string) error { return rename(from, to) }
