//go:build unix

package selftest

import (
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime is what this process has used, with its children that have ended.
func cpuTime() (used time.Duration, err error) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		if err := syscall.Getrusage(who, &usage); err != nil {
			return 0, err
		}
		used += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return used, nil
}

// System names the kernel and its release.
func System() string {
	var name unix.Utsname
	_ = unix.Uname(&name) // it cannot fail with a valid address
	return unix.ByteSliceToString(name.Sysname[:]) + " " + unix.ByteSliceToString(name.Release[:])
}
