//go:build !linux

package focus

import "agentlight/internal/terminal"

// terminals hears nothing here: only Linux reports a tty's input and output to a bystander.
type terminals struct{}

func (terminals) watch(inputs, outputs []string, _ func(Cue)) (added, heard bool) {
	return false, len(inputs)+len(outputs) == 0
}

func (terminals) rearm() {}

func (terminals) close() {}

type clocks struct{}

func (clocks) reset([]terminal.Painter) {}

func (clocks) onlyTicked() bool { return false }

const hearsTerminals = false
