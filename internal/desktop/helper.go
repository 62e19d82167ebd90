package desktop

import (
	"fmt"
	"io"
)

// HelperCommand is the first argument with which this package starts its own program on
// macOS and Windows, for calls into the system that could crash or hang.
const HelperCommand = "desktop-helper"

// HasHelper must be set by a program that answers HelperCommand with Help. Any
// other goes without what the helpers do.
var HasHelper bool

// helpers is filled by the systems' own files.
var helpers = map[string]func(args []string, in io.Reader, out io.Writer) error{}

// Help is the whole work of a helper process, given the arguments after
// HelperCommand. It must be called on the main goroutine.
func Help(name string, args []string, in io.Reader, out io.Writer) error {
	if helpers[name] == nil {
		return fmt.Errorf("this system has no helper called %q", name)
	}
	return helpers[name](args, in, out)
}

// NotAllowed is the reason why a desktop does not let something be tried. It is no fault.
type NotAllowed string

func (n NotAllowed) Error() string { return string(n) }
