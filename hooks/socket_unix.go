//go:build unix

package hooks

import "golang.org/x/sys/unix"

// socket is a connection to the daemon. The net package would make every start of the hook slower.
type socket int

// dial never blocks: once a stopped daemon's queue is full, it fails.
func dial(address string) (socket, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, 3*MaxInput) // macOS has 8 KiB
	err = unix.SetNonblock(fd, true)
	if err == nil {
		err = unix.Connect(fd, &unix.SockaddrUnix{Name: address})
	}
	if err != nil {
		socket(fd).close()
	}
	return socket(fd), err
}

// send reports whether the system took all of data at once.
func (s socket) send(data []byte) bool {
	n, _ := unix.Write(int(s), data)
	return n == len(data)
}

func (s socket) close() { _ = unix.Close(int(s)) }
