package selftest

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"agentlight/internal/paths"
	"agentlight/internal/text"
)

// homeName has what most often breaks a command line.
const homeName = "Zoë O'Neil"

// sessionVariables lead to the desktop and the system. Any other might lead to the user's files.
var sessionVariables = []string{
	"PATH", "LANG", "LC_ALL", "TERM", "TMPDIR", "SSH_CONNECTION", "LD_LIBRARY_PATH",
	"DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "SWAYSOCK", "HYPRLAND_INSTANCE_SIGNATURE",
	"XDG_RUNTIME_DIR", "XDG_CURRENT_DESKTOP", "XDG_SESSION_TYPE", "XDG_DATA_DIRS",
	"SystemRoot", "SystemDrive", "windir", "ComSpec", "PATHEXT", "ProgramFiles", "ProgramData", "PSModulePath", "TEMP", "TMP",
}

// moveHome gives this process, and so all that it starts, a home in root.
func moveHome(root string) (paths.Dirs, error) {
	home := filepath.Join(root, homeName)
	env := map[string]string{
		"HOME": home, "USERPROFILE": home, "TMUX_TMPDIR": root,
		"APPDATA": filepath.Join(home, "AppData", "Roaming"), "LOCALAPPDATA": filepath.Join(home, "AppData", "Local"),
	}
	if own, err := os.UserHomeDir(); err == nil { // where X11 looks if the variable is not set
		env["XAUTHORITY"] = filepath.Join(own, ".Xauthority")
	}
	for _, name := range sessionVariables {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	os.Clearenv()
	failures := os.Mkdir(home, 0o700)
	for name, value := range env {
		failures = errors.Join(failures, os.Setenv(name, value))
	}
	dirs, err := paths.Default()
	return dirs, errors.Join(failures, err)
}

// concealer returns a function that makes a message fit to paste in public. It must be called before moveHome.
func concealer(root string) func(string) string {
	home, _ := os.UserHomeDir()
	program, _ := os.Executable()
	return concealing(map[string]string{root: "SCRATCH", filepath.Dir(program): "PROGRAMS", home: "HOME"})
}

// concealing puts words in the place of known folders, and PATH in that of any other absolute path.
func concealing(known map[string]string) func(string) string {
	var pairs []string
	for _, folder := range slices.SortedFunc(maps.Keys(known), func(a, b string) int { return len(b) - len(a) }) {
		if folder != filepath.Dir(folder) && folder != "" {
			pairs = append(pairs, folder, known[folder], filepath.ToSlash(folder), known[folder])
		}
	}
	replacer := strings.NewReplacer(pairs...)
	// A path may hold spaces, so it goes up to the next sign that ends one in a message.
	anyPath := regexp.MustCompile(`(^|[\s"'(=:])(?:[A-Za-z]:[\\/]|\\\\|/|HOME[\\/])[^:;,")\n]*`)
	return func(message string) string {
		return text.Clean(anyPath.ReplaceAllString(replacer.Replace(message), "${1}PATH"), 600)
	}
}
