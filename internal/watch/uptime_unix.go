//go:build unix

package watch

import (
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// uptime goes on while the machine sleeps, unlike Go's monotonic clock.
func uptime() time.Duration {
	const linuxBoottime = 7
	clock := int32(unix.CLOCK_MONOTONIC)
	if runtime.GOOS == "linux" {
		clock = linuxBoottime
	}
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // both systems have their clock
	return time.Duration(now.Nano())
}
