//go:build unix

package ask

import "os/exec"

func hideConsole(*exec.Cmd) {}
