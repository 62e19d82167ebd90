//go:build !windows

package cli

import "golang.org/x/sys/unix"

// inForeground reports whether stdin may be read. After `agentlight &`, a read would stop the process.
func inForeground() bool {
	group, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}
