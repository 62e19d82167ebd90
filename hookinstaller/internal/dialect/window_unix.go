//go:build unix

package dialect

import "os/exec"

func hideWindow(*exec.Cmd) {}
