package peer

import (
	"os"

	"golang.org/x/sys/unix"
)

// OfDescriptor is Of for a bare socket.
func OfDescriptor(socket uintptr) int {
	other, err := unix.GetsockoptUcred(int(socket), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil || int(other.Uid) != os.Geteuid() {
		return 0
	}
	return int(other.Pid)
}
