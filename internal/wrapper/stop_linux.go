package wrapper

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// stopSignals are passed on to the command, whose stop the wrapper then follows.
var stopSignals = []os.Signal{unix.SIGTSTP}

// withDefaultStop lets SIGTSTP stop this process while f runs. Go has no way
// to give back a signal that it has once caught.
func withDefaultStop(f func()) {
	var byDefault, caught [4]uint64 // the kernel's struct sigaction; all zero is SIG_DFL
	swap := func(next, previous *[4]uint64) {
		const maskSize = 8
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGTSTP),
			uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(previous)), maskSize, 0, 0)
	}
	swap(&byDefault, &caught)
	defer swap(&caught, nil)
	f()
}
