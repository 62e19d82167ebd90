//go:build unix

package subprocess

import (
	"context"
	"os/exec"
	"strconv"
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
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// tie starts a shell that kills the process group once its input ends without a
// line, as it does when this process dies. Linux's own signal for a parent's
// death would reach only the first process.
func tie(group int) (untie func(), err error) {
	guard := exec.Command("/bin/sh", "-c", `read -r _ || kill -s KILL -- "-$0"`, strconv.Itoa(group))
	guard.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	line, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	return func() { _, _ = line.Write([]byte("\n")); _ = guard.Wait() }, err
}
