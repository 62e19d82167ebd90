package login

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// insideApp is the folder of a macOS bundle's programs.
const insideApp = ".app/Contents/MacOS"

// cellar matches Homebrew's folder for one version, to which its opt folder has a link that outlasts upgrades.
var cellar = regexp.MustCompile(`/Cellar/([^/]+)/[^/]+/`)

// InsideBundle returns a lasting path to a program within its macOS bundle, or "" if it has none.
// Started through a link outside it, a program is in no bundle, and may get no place in the menu bar.
func InsideBundle(program string) string {
	target, err := filepath.EvalSymlinks(program)
	if err != nil || !strings.HasSuffix(filepath.Dir(target), insideApp) {
		return ""
	}
	lasting := cellar.ReplaceAllString(target, "/opt/$1/")
	if _, err := os.Stat(lasting); err != nil {
		return target
	}
	return lasting
}
