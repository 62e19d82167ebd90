//go:build unix

package hooks

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

const sendWait = 250 * time.Millisecond

// socket is a connection to the daemon. The net package would make every start of the hook slower.
type socket int

// dial never blocks: once a stopped daemon's queue is full, it fails.
func dial(address string) (socket, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, sendBuffer) // macOS has 8 KiB
	err = unix.SetNonblock(fd, true)
	if err == nil {
		err = unix.Connect(fd, &unix.SockaddrUnix{Name: address})
	}
	if err != nil {
		socket(fd).close()
	}
	return socket(fd), err
}

// send reports whether the system took all of data. Only more than its buffer
// holds takes any waiting, and then only for a daemon that is reading.
func (s socket) send(data []byte) bool {
	for deadline := time.Now().Add(sendWait); ; {
		n, err := unix.Write(int(s), data)
		if data = data[max(n, 0):]; len(data) == 0 {
			return true
		}
		left := time.Until(deadline)
		if err != nil && !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR) || left <= 0 || s.suspended() {
			return false
		}
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(s), Events: unix.POLLOUT}}, int(left.Milliseconds())+1)
	}
}

// receive returns 0 or less at the end, on an error, or when the time is up. It
// uses poll, since a timer or a goroutine would wake a second thread.
func (s socket) receive(buffer []byte, wait time.Duration) int {
	for deadline := time.Now().Add(wait); time.Now().Before(deadline); {
		n, err := unix.Poll([]unix.PollFd{{Fd: int32(s), Events: unix.POLLIN}}, int(wait.Milliseconds()))
		if n > 0 {
			n, err = unix.Read(int(s), buffer)
		}
		if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
			return n
		}
	}
	return 0
}

func (s socket) close() { _ = unix.Close(int(s)) }
