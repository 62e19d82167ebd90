package peer

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// getPeerPID is SIO_AF_UNIX_GETPEERPID, from afunix.h.
const getPeerPID = 0x58000100

// OfDescriptor is Of for a bare socket. The socket file's access list keeps other users out.
func OfDescriptor(socket uintptr) int {
	var pid, size uint32 // some releases leave size at 0, so it says nothing
	if windows.WSAIoctl(windows.Handle(socket), getPeerPID, nil, 0, (*byte)(unsafe.Pointer(&pid)), 4, &size, nil, 0) != nil {
		return 0
	}
	return int(pid)
}
