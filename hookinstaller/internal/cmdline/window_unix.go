//go:build unix

package cmdline

import "os/exec"

func hideWindow(*exec.Cmd) {}
