package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// DaemonSocket is where the daemon serves its interface. It lies in the state folder, since another
// user could take over a name in a shared one, and at its top, where a full disk needs no new folder.
func (d Dirs) DaemonSocket() string { return d.Path(daemonSocket) }

// RequestSocket is where hooks hand the daemon the text of requests.
func (d Dirs) RequestSocket() string { return filepath.Join(d.Path(Requests), "socket") }

// AtSocket calls use with an address for the socket at path. An address holds about 100 bytes. Linux
// reaches a longer path through its open folder, and the other systems through a short-lived link.
func AtSocket[T any](path string, use func(address string) (T, error)) (T, error) {
	folder, name := filepath.Split(path)
	switch {
	case len(path) <= 100:
	case runtime.GOOS == "linux":
		if open, err := os.Open(folder); err == nil {
			defer func() { _ = open.Close() }()
			path = "/proc/self/fd/" + strconv.Itoa(int(open.Fd())) + "/" + name
		}
	default:
		if short, err := os.MkdirTemp("", "al"); err == nil {
			link := filepath.Join(short, "s")
			defer func() { _, _ = os.Remove(link), os.Remove(short) }()
			if os.Symlink(folder, link) == nil {
				path = filepath.Join(link, name)
			}
		}
	}
	return use(path)
}
