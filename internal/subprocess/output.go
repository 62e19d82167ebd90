package subprocess

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"agentlight/internal/text"
)

const (
	// Limit is how long an answer may take, unless the caller says otherwise.
	Limit = 5 * time.Second
	// MaxAnswer is the size of the largest answer.
	MaxAnswer = 4 << 20
)

var errTooLarge = fmt.Errorf("answered with more than %d MiB", MaxAnswer>>20)

// Program is one run of another program. No shell reads its arguments.
type Program struct {
	Name   string
	Args   []string
	Env    []string // NAME=VALUE, added to ours
	Input  string
	Folder string // to run in; empty for ours
	// Dirs are searched after PATH, which is short in a tray that the desktop started.
	Dirs  []string
	Limit time.Duration
}

// Output runs the program and returns what it printed.
func (p Program) Output(ctx context.Context) (string, error) {
	path, err := p.Find()
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(p.Limit, Limit))
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	stdout := Tail{Limit: MaxAnswer, Overflow: func() { abort(errTooLarge) }}
	stderr := stdout
	cmd := Brief(ctx, path, p.Args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), p.Env...), &stdout, &stderr
	cmd.Dir = p.Folder
	if p.Input != "" {
		cmd.Stdin = strings.NewReader(p.Input)
	}
	err = cmd.Run()
	switch {
	case errors.Is(context.Cause(ctx), errTooLarge):
		return "", fmt.Errorf("%s %w", p.Name, errTooLarge)
	case err == nil:
		return stdout.String(), nil
	case ctx.Err() != nil:
		return "", fmt.Errorf("%s did not answer: %w", p.Name, ctx.Err())
	case stderr.String() != "":
		return "", fmt.Errorf("%s: %s", p.Name, text.Clean(stderr.String(), 300))
	}
	return "", fmt.Errorf("%s: %w", p.Name, err)
}

// Find returns the program's path.
func (p Program) Find() (string, error) {
	path, err := exec.LookPath(p.Name)
	for _, dir := range p.Dirs {
		if err != nil && filepath.IsAbs(dir) {
			path, err = exec.LookPath(filepath.Join(dir, p.Name))
		}
	}
	if err != nil {
		return "", fmt.Errorf("the %s command is not on PATH", p.Name)
	}
	return path, nil
}

// AskSocket sends request to a Unix socket and lets read take the answer.
func AskSocket(ctx context.Context, path string, request []byte, read func(io.Reader) ([]byte, error)) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, Limit)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	var answer []byte
	rest := &io.LimitedReader{R: conn, N: MaxAnswer + 1}
	_, err = conn.Write(request)
	if err == nil {
		answer, err = read(rest)
	}
	switch {
	case rest.N == 0:
		return nil, fmt.Errorf("%s %w", path, errTooLarge)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, fmt.Errorf("%s did not answer: %w", path, ctx.Err())
	}
	return answer, err
}
