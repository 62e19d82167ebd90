//go:build unix

package desktop

import (
	"os"
	"runtime"
)

// native returns the system's own desktop, which a login through ssh does not have.
func native() WindowManager {
	if runtime.GOOS == "darwin" && os.Getenv("SSH_CONNECTION") == "" {
		return macOS{}
	}
	return nil
}
