package subprocess

import (
	"context"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"

	"agentlight/internal/proc"
)

// Shell is Command for a line that the user wrote for the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := Command(ctx, "cmd.exe")
	// cmd.exe does not follow the quoting rules that exec applies to arguments.
	cmd.SysProcAttr.CmdLine = `cmd.exe /d /s /c "` + line + `"`
	return cmd
}

func withoutConsole() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
}

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr.HideWindow = true
	cmd.Cancel = func() error {
		for _, below := range proc.Descendants(cmd.Process.Pid) {
			if p, err := os.FindProcess(below.PID); err == nil {
				_ = p.Kill()
				_ = p.Release()
			}
		}
		return cmd.Process.Kill()
	}
}
