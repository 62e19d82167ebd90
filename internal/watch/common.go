package watch

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// On macOS, watching a folder opens every entry in it. In a folder that all programs share,
// that brings privacy dialogs, and a wake-up for each of their writes. Such a folder is never
// watched there: what is awaited in or below it is looked for by the clock.

// These are variables for tests.
var (
	shunsCommon = runtime.GOOS == "darwin"
	lookEvery   = 10 * time.Second
)

var errCommon = errors.New("the folder belongs to all programs")

// isCommon takes a path without links.
func isCommon(dir string) bool {
	home, _ := os.UserHomeDir()
	home = withoutLinks(home)
	if filepath.Dir(dir) == filepath.Join(home, "Library") {
		return true
	}
	common := []string{"/tmp", "/var/run", os.TempDir()}
	for _, name := range []string{"Library", ".config", ".cache", ".local/share", ".local/state", "Desktop", "Documents", "Downloads"} {
		common = append(common, filepath.Join(home, name))
	}
	// Whatever holds one of these is common too.
	return slices.ContainsFunc(common, func(folder string) bool {
		return strings.HasPrefix(withoutLinks(folder)+"/", strings.TrimSuffix(dir, "/")+"/")
	})
}
