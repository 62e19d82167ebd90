//go:build !windows

package cli

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"
)

// inForeground reports whether stdin may be read. After `agentlight &`, a read would stop the process.
func inForeground() bool {
	group, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}

// outliveOutput keeps a write from ending this process when its reader has gone,
// and from stopping it in the background under `stty tostop`.
func outliveOutput() {
	signal.Notify(make(chan os.Signal, 1), unix.SIGPIPE) // an ignored signal would stay so in children
	signal.Ignore(unix.SIGTTOU)
}

// outliveTerminal is untilInterrupted, but a hang-up does not end the context.
func outliveTerminal(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), unix.SIGHUP)
	return signal.NotifyContext(cmd.Context(), os.Interrupt, unix.SIGTERM)
}

// startApart starts a command in a session of its own, which no terminal can hang up on.
func startApart(command func() *exec.Cmd) (*exec.Cmd, error) {
	cmd := command()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, cmd.Start()
}
