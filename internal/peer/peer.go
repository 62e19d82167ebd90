// Package peer asks the system who is at the other end of a Unix socket. It
// does not import net, so that the hook can use it.
package peer

import "syscall"

// Of returns the pid at the other end of a connection. It is 0 if the system cannot
// name that process, as from another pid namespace, or if it belongs to another user.
func Of(conn any) (pid int) {
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return 0
	}
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) { pid = OfDescriptor(descriptor) })
	}
	return pid
}
