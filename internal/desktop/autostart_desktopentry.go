//go:build unix

package desktop

import (
	"os"
	"path/filepath"
	"strings"
)

// desktopEntry is the XDG autostart format.
type desktopEntry struct{}

func (desktopEntry) path(home string) string {
	config := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = filepath.Join(home, ".config")
	}
	return filepath.Join(config, "autostart", "agentlight.desktop")
}

// TryExec keeps a desktop quiet about an entry whose program was removed.
func (desktopEntry) encode(program, agentlightHome string) string {
	command := execWord(program) + " tray"
	if agentlightHome != "" {
		command = "env " + execWord("AGENTLIGHT_HOME="+agentlightHome) + " " + command
	}
	return "[Desktop Entry]\nType=Application\nName=agentlight\nComment=A traffic light for coding agents\n" +
		"TryExec=" + strings.ReplaceAll(program, `\`, `\\`) + "\nExec=" + command + "\n" +
		"Icon=agentlight\nTerminal=false\nStartupNotify=false\n"
}

// execWord escapes twice: once for the command line, once for the file.
func execWord(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`).Replace(word) + `"`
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
