// Package files reads, writes, locks and appends to files, safely beside other
// processes and cheaply enough for the hook.
package files

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// Read returns at most the first limit bytes of a file.
// A FIFO in its place does not block. os.ReadFile's poller and extra system
// calls would show in a hook's time, and in a list of a thousand sessions.
func Read(path string, limit int) ([]byte, error) {
	fd, err := openHandle(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = syscall.Close(fd) }()
	for data := make([]byte, 0, min(limit, 512)); ; data = slices.Grow(data, 1) {
		room := data[len(data):min(cap(data), limit)]
		n, err := retried(func() (int, error) { return syscall.Read(fd, room) })
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		data = data[:len(data)+n]
		if n == 0 || len(data) == limit {
			return data, nil
		}
	}
}

// Open opens a file for reading as Read does: its owner can still replace or delete it.
func Open(path string) (*os.File, error) {
	fd, err := openHandle(path)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

func openHandle(path string) (handle, error) {
	fd, err := retried(func() (handle, error) { return open(path) })
	if err != nil {
		return fd, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return fd, nil
}

func retried[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); !errors.Is(err, syscall.EINTR) {
			return result, err
		}
	}
}

// Same reports whether two paths lead to one file or folder that exists.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// SameContent reports whether both files exist and hold the same bytes. It streams, since they may be programs.
func SameContent(a, b string) bool {
	first, err := Open(a)
	if err != nil {
		return false
	}
	defer func() { _ = first.Close() }()
	second, err := Open(b)
	if err != nil {
		return false
	}
	defer func() { _ = second.Close() }()
	for x, y := make([]byte, 64<<10), make([]byte, 64<<10); ; {
		n, err := io.ReadFull(first, x)
		m, _ := io.ReadFull(second, y)
		if !bytes.Equal(x[:n], y[:m]) {
			return false
		} else if err != nil {
			return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		}
	}
}
