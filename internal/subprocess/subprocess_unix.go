//go:build unix

package subprocess

import (
	"context"
	"os/exec"
	"syscall"
)

// Shell is Command for a line that the user wrote for the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return Command(ctx, "/bin/sh", "-c", "--", line)
}

func withoutConsole() *syscall.SysProcAttr { return nil }

// detach leaves the program without a terminal to ask for a password on.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	endWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
