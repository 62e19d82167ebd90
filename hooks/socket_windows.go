package hooks

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// socket is a connection to the daemon. The net package would make every start of the hook slower.
type socket windows.Handle

// dial never blocks: once a suspended daemon's queue is full, it fails.
func dial(address string) (socket, error) {
	const version22, fionbio = 0x202, 0x8004667e
	if err := windows.WSAStartup(version22, new(windows.WSAData)); err != nil {
		return 0, err
	}
	handle, err := windows.Socket(windows.AF_UNIX, windows.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	_ = windows.SetsockoptInt(handle, windows.SOL_SOCKET, windows.SO_SNDBUF, 3*MaxInput)
	err = windows.Connect(handle, &windows.SockaddrUnix{Name: address})
	if err == nil {
		on := uint32(1)
		err = windows.WSAIoctl(handle, fionbio, (*byte)(unsafe.Pointer(&on)), 4, nil, 0, new(uint32), nil, 0)
	}
	if err != nil {
		socket(handle).close()
	}
	return socket(handle), err
}

// send reports whether the system took all of data at once.
func (s socket) send(data []byte) bool {
	var sent uint32
	err := windows.WSASend(windows.Handle(s), &windows.WSABuf{Len: uint32(len(data)), Buf: &data[0]}, 1, &sent, 0, nil, nil)
	return err == nil && int(sent) == len(data)
}

func (s socket) close() { _ = windows.Closesocket(windows.Handle(s)) }
