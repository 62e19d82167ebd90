//go:build !linux

package focus

// terminals hears nothing here: only Linux reports a tty's input and output to a bystander.
type terminals struct{}

func (terminals) watch(inputs, _ []string, _ func(Cue)) (added, heard bool) {
	return false, len(inputs) == 0
}

func (terminals) rearm() {}

func (terminals) close() {}
