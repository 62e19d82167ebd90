//go:build unix

package terminal

import (
	"golang.org/x/sys/unix"

	"agentlight/internal/wrapper/leader"
)

// isRaw is true if the terminal passes on each key as it is pressed.
func isRaw(tty string) bool {
	fd, err := unix.Open(tty, unix.O_RDONLY|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	modes, err := leader.GetMode(fd)
	return err == nil && modes.Lflag&unix.ICANON == 0
}
