// Package smallfile reads small files cheaply. os.ReadFile's poller and extra
// system calls show in a hook's time, and in a list of a thousand sessions.
package smallfile

import (
	"errors"
	"io/fs"
	"slices"
	"syscall"
)

// Read returns at most the first limit bytes of a regular file or one in /proc.
// A FIFO in its place does not block.
func Read(path string, limit int) ([]byte, error) {
	fd, err := retried(func() (handle, error) {
		return syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = syscall.Close(fd) }()
	for data := make([]byte, 0, min(limit, 512)); ; data = slices.Grow(data, len(data)) {
		room := data[len(data):min(cap(data), limit)]
		n, err := retried(func() (int, error) { return syscall.Read(fd, room) })
		if err != nil {
			return nil, &fs.PathError{Op: "read", Path: path, Err: err}
		}
		// Such files give a short read only at their end.
		if data = data[:len(data)+n]; n < len(room) || len(data) == limit {
			return data, nil
		}
	}
}

func retried[T any](call func() (T, error)) (T, error) {
	for {
		if result, err := call(); !errors.Is(err, syscall.EINTR) {
			return result, err
		}
	}
}
