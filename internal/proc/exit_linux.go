package proc

import (
	"context"
	"os"

	"golang.org/x/sys/unix"
)

// waitExit parks a pidfd in Go's poller, so that it takes no thread.
func waitExit(ctx context.Context, id ID) error {
	fd, err := unix.PidfdOpen(id.PID, 0)
	if err != nil {
		return err
	}
	_ = unix.SetNonblock(fd, true) // if it fails, so does Read below
	file := os.NewFile(uintptr(fd), "pidfd")
	defer func() { _ = file.Close() }()
	// Only now is the check against pid reuse free of races.
	if !Alive(id) {
		return nil
	}
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	conn, err := file.SyscallConn()
	if err != nil {
		return err
	}
	return conn.Read(func(fd uintptr) bool {
		ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
		return ready > 0
	})
}
