package link

import (
	"context"
	"net"
	"os"

	"agentlight/internal/paths"
)

// Listen opens a socket at path, in place of a killed daemon's. Only the holder of the daemon's lock may call it.
func Listen(path string) (net.Listener, error) {
	_ = os.Remove(path)
	listener, err := paths.AtSocket(path, func(address string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Name: address})
	})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false) // the address may no longer lead there
	_ = os.Chmod(path, 0o600)        // not every system heeds a socket's mode, so the peer is checked too
	return listener, nil
}

// Dial connects to the socket at path.
func Dial(ctx context.Context, path string) (net.Conn, error) {
	return paths.AtSocket(path, func(address string) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "unix", address) })
}
