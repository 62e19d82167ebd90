//go:build unix

package proc

import (
	"time"

	"golang.org/x/sys/unix"
)

// LastInput is when the process's terminal was last read from, or zero. Linux notes that only every eight seconds.
func LastInput(pid int) time.Time {
	var device unix.Stat_t
	if unix.Stat(TTY(pid), &device) != nil {
		return time.Time{}
	}
	return time.Unix(device.Atim.Unix())
}
