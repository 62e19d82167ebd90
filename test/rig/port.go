//go:build linux

package rig

import (
	"fmt"
	"net"
	"sync/atomic"
)

// firstPort is below the range from which the system picks a port for whoever names none.
const firstPort = 20000

var portsGiven atomic.Int32

// FreePort returns a port on loopback that nothing has now, and that no other test will get.
func (w *World) FreePort() (port int) {
	w.t.Helper()
	w.Until("a port is free", func() bool {
		port = firstPort + int(portsGiven.Add(1))
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		return err == nil && listener.Close() == nil
	})
	return port
}
