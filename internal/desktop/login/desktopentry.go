//go:build unix

package login

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// desktopEntry is the XDG autostart format.
type desktopEntry struct{}

// A shell's XDG_CONFIG_HOME may be unknown to the desktop, which then looks in the usual place.
func (desktopEntry) paths(home string) []string {
	const entry = "autostart/agentlight.desktop"
	usual := filepath.Join(home, ".config", entry)
	if config := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(config) {
		return slices.Compact([]string{filepath.Join(config, entry), usual})
	}
	return []string{usual}
}

func (desktopEntry) encode(program string, variables []string) string {
	return desktopFile(program, variables)
}

func (desktopEntry) decode(text string) entry {
	// An entry that a desktop copied from the application menu has no TryExec.
	e := entry{program: "agentlight"}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch {
		case key == "TryExec":
			e.program = strings.NewReplacer(`\\`, `\`, `\s`, " ").Replace(value)
		case key == "Hidden" && value == "true", key == "X-GNOME-Autostart-enabled" && value == "false":
			e.disabled = true
		}
	}
	return e
}
