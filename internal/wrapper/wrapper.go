// Package wrapper runs a command on a terminal of its own and passes
// everything between that and the user's terminal, so that an Observer can
// read along. The command should not be able to tell.
package wrapper

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
)

// Command is a program to run.
type Command struct {
	Args []string
	Env  []string // the whole environment; of two entries with one name, the later counts
}

// Observer reads along. Its methods run on the user's input and output paths,
// concurrently, and must not block or keep the bytes. After one panics, none is
// called again and all bytes pass as they are.
type Observer interface {
	// Started comes first, and Resized next.
	Started(*Terminal)
	Resized(width, height int)
	// Input and Output return the bytes to pass on.
	Input([]byte) []byte
	Output([]byte) []byte
	// Suspended comes before this process stops along with the command, and again when both go on.
	Suspended(bool)
	// Ended returns the last bytes to write to the user's terminal.
	Ended(Exit) []byte
}

// Exit is how a command ended.
type Exit struct {
	Code   int // 128 plus the signal's number if there is one
	Signal syscall.Signal
}

// StartError means that the command did not start.
type StartError struct {
	Name  string
	Cause error
}

func (e StartError) notFound() bool {
	return errors.Is(e.Cause, exec.ErrNotFound) || errors.Is(e.Cause, fs.ErrNotExist)
}

func (e StartError) Error() string {
	if e.notFound() {
		return fmt.Sprintf("cannot run %s: it was not found; check its name and your PATH", e.Name)
	}
	return fmt.Sprintf("cannot run %s: %v", e.Name, e.Cause)
}

// Code is the exit status that a shell gives for the same failure.
func (e StartError) Code() int {
	if e.notFound() {
		return 127
	}
	return 126
}

// errNoTerminal means that a terminal could not be set up and nothing has started.
var errNoTerminal = errors.New("no terminal")

// Run runs the command under the observer. It is for when Available reports
// true, and falls back to Plain if no terminal can be made after all.
func Run(c Command, o Observer) (Exit, error) {
	path, err := c.find()
	if err != nil {
		return Exit{}, err
	}
	exit, err := run(path, c, &guard{observer: o})
	if errors.Is(err, errNoTerminal) {
		return Plain(c)
	}
	return exit, err
}

// Plain runs the command on this process's own streams. On Unix the command
// replaces this process, so Plain returns only if it cannot start.
func Plain(c Command) (Exit, error) {
	path, err := c.find()
	if err != nil {
		return Exit{}, err
	}
	return plain(path, c)
}

func (c Command) find() (string, error) {
	path, err := exec.LookPath(c.Args[0])
	// A shell also runs what a "." in the user's PATH finds.
	if err == nil || errors.Is(err, exec.ErrDot) && os.PathSeparator == '/' {
		return path, nil
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return "", StartError{c.Args[0], err}
}

// environment is Env with each name once.
func (c Command) environment() []string { return (&exec.Cmd{Env: c.Env}).Environ() }

// guard keeps an Observer's faults away from the command.
type guard struct {
	observer Observer
	broken   atomic.Bool
}

func (g *guard) call(f func(Observer)) {
	defer func() {
		if recover() != nil {
			g.broken.Store(true)
		}
	}()
	if !g.broken.Load() {
		f(g.observer)
	}
}

func (g *guard) input(data []byte) []byte {
	g.call(func(o Observer) { data = o.Input(data) })
	return data
}

// show passes the command's output on. An error means that the user's terminal
// is gone, which the input side notices too.
func (g *guard) show(data []byte) {
	g.call(func(o Observer) { data = o.Output(data) })
	_, _ = os.Stdout.Write(data)
}

func (g *guard) ended(exit Exit) {
	var last []byte
	g.call(func(o Observer) { last = o.Ended(exit) })
	if len(last) > 0 {
		_, _ = os.Stdout.Write(last)
	}
}
