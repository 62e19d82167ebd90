package cli

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/wrapper"
)

// shellCommandLine turns the arguments of `agentlight shell` into a command. They
// start with a shell, or else they are all for the user's usual one.
func shellCommandLine(args []string) []string {
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	}
	if len(args) > 0 {
		if shell, known := findShell(args[0]); known && args[0] == shell.Name {
			return append([]string{firstInstalled(append([]string{shell.Name}, shell.aliases...))}, args[1:]...)
		} else if known || proc.IsShell(strings.TrimSuffix(filepath.Base(args[0]), ".exe")) && !strings.HasPrefix(args[0], "-") {
			return args
		}
	}
	return append([]string{usual()}, args...)
}

func usual() string {
	if runtime.GOOS == "windows" {
		// Git Bash sets SHELL, to a path that only it may understand.
		return firstInstalled([]string{os.Getenv("SHELL"), "pwsh", "powershell", "cmd"})
	}
	// With agentlight as SHELL, it would start itself for ever.
	if shell := os.Getenv("SHELL"); filepath.Base(shell) != "agentlight" {
		return cmp.Or(shell, "/bin/sh")
	}
	return "/bin/sh"
}

// firstInstalled returns the last program if none is found.
func firstInstalled(programs []string) string {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err == nil {
			return program
		}
	}
	return programs[len(programs)-1]
}

// insideShellVariable reports whether this very terminal is already `agentlight shell`'s.
// Guard alone does not say so: a tmux server or an editor started there inherits it.
func insideShellVariable(ctx context.Context) bool {
	if os.Getenv(shellGuard) == "" {
		return false
	}
	who, err := wrapper.Who(ctx, os.Getenv(pane.WrapperSocket))
	return err == nil && proc.TTY(who.Child.PID) == proc.TTY(os.Getpid()) &&
		slices.ContainsFunc(proc.Lineage(os.Getpid()), func(p proc.Info) bool { return p.ID == who.Child })
}
