package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
)

// RequestSocket is where the daemon takes the text of requests. It lies in the
// state folder, since another user could take over a name in a shared one.
func (d Dirs) RequestSocket() string { return filepath.Join(d.Path(Requests), "socket") }

// RequestsChanged is an empty file that the daemon touches when it holds something new.
func (d Dirs) RequestsChanged() string { return filepath.Join(d.Path(Requests), "changed") }

// Answering holds the daemon's pid while answers.enabled is on. Without it, no hook waits.
func (d Dirs) Answering() string { return filepath.Join(d.Path(Requests), "answering") }

// AtSocket calls use with an address for the socket at path. An address holds
// about 100 bytes; Linux reaches a longer path through its open folder.
func AtSocket[T any](path string, use func(address string) (T, error)) (T, error) {
	if len(path) > 100 && runtime.GOOS == "linux" {
		if folder, err := os.Open(filepath.Dir(path)); err == nil {
			defer func() { _ = folder.Close() }()
			path = "/proc/self/fd/" + strconv.Itoa(int(folder.Fd())) + "/" + filepath.Base(path)
		}
	}
	return use(path)
}
