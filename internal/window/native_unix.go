//go:build unix

package window

import (
	"os"
	"runtime"
)

// native returns the system's own desktop, which a login through ssh does not have.
func native() Desktop {
	if runtime.GOOS == "darwin" && os.Getenv("SSH_CONNECTION") == "" {
		return macOS{}
	}
	return nil
}
