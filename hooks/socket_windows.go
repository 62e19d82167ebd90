package hooks

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// socket is a connection to the daemon. The net package would make every start of the hook slower.
type socket windows.Handle

// dial never blocks: once a suspended daemon's queue is full, it fails.
func dial(address string) (socket, error) {
	const version22 = 0x202
	if err := windows.WSAStartup(version22, new(windows.WSAData)); err != nil {
		return 0, err
	}
	handle, err := windows.Socket(windows.AF_UNIX, windows.SOCK_STREAM, 0)
	if err != nil {
		return 0, err
	}
	_ = windows.SetsockoptInt(handle, windows.SOL_SOCKET, windows.SO_SNDBUF, sendBuffer)
	err = windows.Connect(handle, &windows.SockaddrUnix{Name: address})
	if err == nil {
		err = socket(handle).setNonBlocking(1)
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

// receive returns 0 at the end, on an error, or when the time is up.
func (s socket) receive(buffer []byte, wait time.Duration) int {
	var n, flags uint32
	if s.setNonBlocking(0) != nil ||
		windows.SetsockoptInt(windows.Handle(s), windows.SOL_SOCKET, windows.SO_RCVTIMEO, int(wait.Milliseconds())) != nil ||
		windows.WSARecv(windows.Handle(s), &windows.WSABuf{Len: uint32(len(buffer)), Buf: &buffer[0]}, 1, &n, &flags, nil, nil) != nil {
		return 0
	}
	return int(n)
}

func (s socket) setNonBlocking(on uint32) error {
	const fionbio = 0x8004667e
	return windows.WSAIoctl(windows.Handle(s), fionbio, (*byte)(unsafe.Pointer(&on)), 4, nil, 0, new(uint32), nil, 0)
}

func (s socket) close() { _ = windows.Closesocket(windows.Handle(s)) }
