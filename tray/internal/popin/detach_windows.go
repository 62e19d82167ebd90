package popin

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives the child no console, which would flash up and take the keyboard.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
}
