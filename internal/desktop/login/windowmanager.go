package login

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"agentlight/internal/desktop"
	"agentlight/internal/files"
)

// WindowManager is a desktop that reads no autostart entry. Its user starts programs from its config.
type WindowManager struct {
	Name string

	socket string // the variable that it sets for its clients
	config string // below the user's config folder
	exec   string // what starts a program once, at login
}

// sway comes before i3, whose variable it also sets.
var windowManagers = []WindowManager{
	{"sway", "SWAYSOCK", "sway/config", "exec"},
	{"i3", "I3SOCK", "i3/config", "exec --no-startup-id"},
	{"Hyprland", "HYPRLAND_INSTANCE_SIGNATURE", "hypr/hyprland.conf", "exec-once ="},
}

// FindWindowManager returns the one that is this session's desktop. i3 within Xfce is not, since Xfce starts the programs there.
func FindWindowManager() (WindowManager, bool) {
	for _, wm := range windowManagers {
		if desktop.Is(os.Getenv, strings.ToLower(wm.Name)) || os.Getenv("XDG_CURRENT_DESKTOP") == "" && os.Getenv(wm.socket) != "" {
			return wm, true
		}
	}
	return WindowManager{}, false
}

// Config is the usual place of its config.
func (wm WindowManager) Config() string {
	home, _ := os.UserHomeDir() // agentlight does not start without one
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), wm.config)
}

// Line is the line of its config that starts the program's tray.
func (wm WindowManager) Line(program string) string {
	return wm.exec + " " + ShellCommand(program)
}

// StartsTray reports whether its config has such a line. Files that the config includes are not read.
func (wm WindowManager) StartsTray() bool {
	config, _ := files.Read(wm.Config(), files.MaxUserFile)
	return regexp.MustCompile(`(?m)^\s*exec.*agentlight['"]?( tray)?['"]?\s*$`).Match(config)
}

// ShellCommand writes a command of the program for a desktop that hands it to sh, without the variables of the user's shell.
func ShellCommand(command ...string) string {
	words := append(folderVariables(), command...)
	if len(words) > len(command) {
		words = append([]string{"env"}, words...)
	}
	for i, word := range words {
		if !regexp.MustCompile(`^[\w/.=+-]+$`).MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
