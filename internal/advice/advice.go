// Package advice lets an error carry the step that mends it, so that a surface
// can show the cause and the fix apart.
package advice

import (
	"errors"
	"strings"
)

// Error is a failure with its fix. It reads "cause; fix".
type Error struct {
	Cause error
	Fix   string
}

const joint = "; "

func (e Error) Error() string { return e.Cause.Error() + joint + e.Fix }
func (e Error) Unwrap() error { return e.Cause }

// New returns an error with its fix.
func New(cause, fix string) error { return Error{errors.New(cause), fix} }

// With adds a fix to an error.
func With(cause error, fix string) error { return Error{cause, fix} }

// Split returns an error's message without the fixes that it carries, and those
// fixes, innermost first. The fix is empty if it carries none.
func Split(err error) (cause, fix string) {
	cause = err.Error()
	var fixes []string
	for e, ok := errors.AsType[Error](err); ok; e, ok = errors.AsType[Error](e.Cause) {
		cause = strings.Replace(cause, e.Error(), e.Cause.Error(), 1)
		fixes = append([]string{e.Fix}, fixes...)
	}
	return cause, strings.Join(fixes, joint)
}
