//go:build !windows

package popin

import "syscall"

// detached keeps a Ctrl+C that is meant for the tray from looking like a failure of the child.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
