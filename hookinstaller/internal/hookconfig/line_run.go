package hookconfig

import (
	"path/filepath"
	"strings"
)

// LineVariable must hold the line when its Words run: no argument gets a double quote to cmd.exe unchanged.
const LineVariable = "AGENTLIGHT_LINE"

// Words returns the command that runs line as an agent would.
func (s Shell) Words(line string) []string {
	switch s {
	case Posix, LoginShell:
		return []string{"/bin/sh", "-c", line}
	case Cmd:
		return []string{"cmd.exe", "/c", line}
	case NodeCmd:
		return []string{"cmd.exe", "/c", "%" + LineVariable + "%"}
	case PowerShellPipe:
		line = "$input | " + line
	}
	return []string{"powershell.exe", "-NoProfile", "-NonInteractive", "-Command", line}
}

// Nested returns line as it would be with the hook in a subfolder of its folder.
func (s Shell) Nested(line, subfolder string) string {
	separator := string(filepath.Separator)
	if s == BashOrPowerShell {
		separator = "/"
	}
	at := max(strings.LastIndex(line, hookName), 0)
	return line[:at] + subfolder + separator + line[at:]
}
