package desktop

import (
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Identity tells one login's desktop from the next, which often has the same
// names for its display and its bus. A part that does not answer is left zero.
type Identity struct {
	bus        string
	hasDisplay bool
	displayAge time.Time // when its socket was made
}

// Identify asks the display and the bus that the environment names. On macOS
// and Windows a logout ends every program, so their desktops are all alike.
func Identify() (id Identity) {
	if !UsesBus {
		return id
	}
	if conn, err := SessionBus(); err == nil {
		id.bus = BusID(conn)
		_ = conn.Close()
	}
	network, address := displaySocket(os.Getenv)
	if conn, err := net.DialTimeout(network, address, busWait); err == nil {
		id.hasDisplay = conn.Close() == nil
	}
	if info, err := os.Stat(address); err == nil && id.hasDisplay {
		id.displayAge = info.ModTime()
	}
	return id
}

// Is reports whether both are of one desktop.
func (id Identity) Is(other Identity) bool {
	return id.bus == other.bus && id.hasDisplay == other.hasDisplay && id.displayAge.Equal(other.displayAge)
}

// displaySocket prefers the compositor, since XWayland comes and goes under it.
func displaySocket(getenv func(string) string) (network, address string) {
	if name := getenv("WAYLAND_DISPLAY"); filepath.IsAbs(name) {
		return "unix", name
	} else if name != "" {
		return "unix", filepath.Join(getenv("XDG_RUNTIME_DIR"), name)
	}
	host, display, _ := strings.Cut(getenv("DISPLAY"), ":")
	display, _, _ = strings.Cut(display, ".")
	if number, err := strconv.Atoi(display); err == nil && host != "" && host != "unix" { // as ssh forwards it
		const firstPort = 6000
		return "tcp", net.JoinHostPort(host, strconv.Itoa(firstPort+number))
	}
	return "unix", "/tmp/.X11-unix/X" + display
}
