package cli

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/windows"

	"agentlight/internal/desktop/login"
)

// inForeground is always true: Windows has no job control.
func inForeground() bool { return true }

// outliveOutput has nothing to do: here a write to a closed pipe only fails.
func outliveOutput() {}

// outliveTerminal is untilInterrupted for the tray. Windows ends every program of a console that is closed, a few
// seconds after what Go reports as SIGTERM. So the function that it returns then starts another tray with no console.
func outliveTerminal(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	closed := make(chan os.Signal, 1)
	if isTerminal(cmd.OutOrStdout()) {
		signal.Notify(closed, syscall.SIGTERM)
	}
	ctx, stop := untilInterrupted(cmd)
	return ctx, func() {
		stop()
		if program, err := login.TrayProgram(); err == nil && len(closed) > 0 {
			_, _ = startApart(trayProcess(program)) // no console is left to show an error in
		}
	}
}

// startApart starts a command with no console. It also leaves the job with which some terminals
// end all that they have started, unless that job forbids it.
func startApart(command func() *exec.Cmd) (cmd *exec.Cmd, err error) {
	for _, breakaway := range []uint32{windows.CREATE_BREAKAWAY_FROM_JOB, 0} {
		cmd = command()
		cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP | breakaway}
		if err = cmd.Start(); err == nil {
			break
		}
	}
	return cmd, err
}
