package subprocess

import "syscall"

// macOS has no such signal: an orphan ends at its next write to the closed pipe.
func endWithParent(*syscall.SysProcAttr) {}
