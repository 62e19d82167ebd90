package peer

import (
	"os"

	"golang.org/x/sys/unix"
)

// OfDescriptor is Of for a bare socket.
func OfDescriptor(socket uintptr) int {
	user, err := unix.GetsockoptXucred(int(socket), unix.SOL_LOCAL, unix.LOCAL_PEERCRED)
	if err != nil || int(user.Uid) != os.Geteuid() {
		return 0
	}
	pid, _ := unix.GetsockoptInt(int(socket), unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return pid
}
