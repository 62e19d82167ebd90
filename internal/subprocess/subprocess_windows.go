package subprocess

import (
	"context"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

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

// tie puts the process in a job that Windows ends when its last handle closes,
// as it does when this process dies. A process that cannot join one runs untied.
func tie(pid int) (untie func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	limit := func(flags uint32) {
		var info windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
		info.BasicLimitInformation.LimitFlags = flags
		_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	}
	limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	if process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid)); err == nil {
		_ = windows.AssignProcessToJobObject(job, process)
		_ = windows.CloseHandle(process)
	}
	return func() { limit(0); _ = windows.CloseHandle(job) }, nil
}
