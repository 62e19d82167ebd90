// Package helper runs a call into macOS or Windows that could crash or hang in a second copy of this program.
package helper

import (
	"fmt"
	"io"
)

// Verb is the first argument of a helper process.
const Verb = "desktop-helper"

// Available must be set by a program that answers Verb with Run. Any other goes without what the helpers do.
var Available bool

// Job is the whole work of one kind of helper process.
type Job func(args []string, in io.Reader, out io.Writer) error

var jobs = map[string]Job{}

// Register names a job. It is for init functions.
func Register(name string, job Job) { jobs[name] = job }

// Run does a job, given the arguments after Verb. It must be called on the main goroutine.
func Run(name string, args []string, in io.Reader, out io.Writer) error {
	if jobs[name] == nil {
		return fmt.Errorf("this system has no helper called %q", name)
	}
	return jobs[name](args, in, out)
}
