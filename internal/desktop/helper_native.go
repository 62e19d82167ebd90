//go:build darwin || windows

package desktop

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"agentlight/internal/subprocess"
)

func helperCommand(ctx context.Context, args ...string) (*exec.Cmd, error) {
	if !HasHelper {
		return nil, errors.New("this program has no helper")
	}
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// Started through a link, a program does not know that it is in a bundle.
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	return subprocess.Brief(ctx, program, append([]string{HelperCommand}, args...)...), nil
}
