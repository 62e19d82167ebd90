//go:build !linux

package atomicfile

func replace(from, to string) error { return rename(from, to) }
