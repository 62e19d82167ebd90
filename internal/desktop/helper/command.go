package helper

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"agentlight/internal/subprocess"
)

// Command prepares a helper process. The first argument is the name of its job.
func Command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	if !Available {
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
	return subprocess.Brief(ctx, program, append([]string{Verb}, args...)...), nil
}
