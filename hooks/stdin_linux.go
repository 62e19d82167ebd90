package hooks

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// readStdin uses poll, since a timer or a goroutine would wake a second thread.
func readStdin(buffer []byte, wait time.Duration) int {
	for deadline := time.Now().Add(wait); time.Now().Before(deadline); {
		n, err := unix.Poll([]unix.PollFd{{Fd: 0, Events: unix.POLLIN}}, int(wait.Milliseconds()))
		if n > 0 {
			n, err = unix.Read(0, buffer)
		}
		if !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.EAGAIN) {
			return n
		}
	}
	return 0
}
