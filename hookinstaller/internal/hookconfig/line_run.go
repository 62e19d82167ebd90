package hookconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// LineVariable must hold the line when its Words run: no argument gets a double quote to cmd.exe unchanged.
const LineVariable = "AGENTLIGHT_LINE"

// Runner is a program that may be given a Shell's lines.
type Runner struct {
	Name  string
	Start []string // the command, up to the line
	Shell Shell
}

// Words returns the command that runs line as an agent would.
func (r Runner) Words(line string) []string {
	switch r.Shell {
	case NodeCmd:
		line = "%" + LineVariable + "%"
	case PowerShellPipe:
		line = "$input | " + line
	case OneCommand:
		line += " <<PAYLOAD\n$(command -p cat)\nPAYLOAD" // -p needs no PATH
	}
	return append(slices.Clone(r.Start), line)
}

// Runners lists them, starting with one that every such system has.
func (s Shell) Runners() []Runner {
	unix := func(name, program string) Runner { return Runner{name, []string{program, "-c"}, s} }
	powerShell := func(name, program string) Runner {
		return Runner{name, []string{program, "-NoProfile", "-NonInteractive", "-Command"}, s}
	}
	powerShells := []Runner{powerShell("PowerShell 5", "powershell.exe"), powerShell("PowerShell 7", "pwsh.exe")}
	switch s {
	case Posix:
		return []Runner{unix("sh", "/bin/sh"), unix("bash", "bash")}
	case LoginShell:
		return append(Posix.Runners(), unix("zsh", "zsh"), unix("fish", "fish"))
	case OneCommand:
		return []Runner{unix("sh", "/bin/sh"), unix("bash", "bash"), unix("zsh", "zsh")}
	case Cmd, NodeCmd:
		return []Runner{{"cmd", []string{"cmd.exe", "/c"}, s}}
	case BashOrPowerShell: // the bash on PATH may be WSL's
		return append(powerShells, unix("Git Bash", filepath.Join(os.Getenv("ProgramFiles"), "Git", "bin", "bash.exe")))
	}
	return powerShells
}

// Words is that of the first Runner.
func (s Shell) Words(line string) []string { return s.Runners()[0].Words(line) }

// Nested returns line as it would be with the hook in a subfolder of its folder.
func (s Shell) Nested(line, subfolder string) string {
	separator := string(filepath.Separator)
	if s == BashOrPowerShell {
		separator = "/"
	}
	at := max(strings.LastIndex(line, hookName), 0)
	return line[:at] + subfolder + separator + line[at:]
}
