//go:build !windows

package cli

import (
	"os"
	"os/signal"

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
