package screenwatch

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"agentlight/internal/screenrules"
)

// inputLine matches what agents draw before the user's text, in the input box and in its echo above.
var inputLine = regexp.MustCompile(`^[ │]{0,3}\w{0,12}[>›❯▌✨](?:[ \x{a0}]+(.*))?$`)

// choice matches the selected line of a dialog, which a title's spinner or a half-drawn screen can pass off as work.
var choice = regexp.MustCompile(`^\d\. `)

// housekeeping lists commands that can show a spinner and are no task.
var housekeeping = []string{"/clear", "/new", "/reset", "/compact", "/compress", "/resume", "/model", "/mcp"}

// input is what a screen shows of the user's own text. The text is not kept.
type input struct {
	lines        int
	digest       uint64
	housekeeping bool // the lowest line holds such a command, or its start
}

func readInput(text string) input {
	var in input
	// Over the whole text, the pattern would be tried at every byte.
	for line := range strings.SplitSeq(text, "\n") {
		match := inputLine.FindStringSubmatch(line)
		if match == nil || choice.MatchString(match[1]) {
			continue
		}
		in.lines++
		in.digest = in.digest*31 + digest(match[1])
		word, _, _ := strings.Cut(match[1], " ")
		in.housekeeping = len(word) > len("/c") &&
			slices.ContainsFunc(housekeeping, func(command string) bool { return strings.HasPrefix(command, word) })
	}
	return in
}

// author tells work that the user asked for from a spinner of the agent's own.
type author struct {
	starting bool // the program is new, and the user has sent it nothing yet

	rested   bool   // its prompt has been seen
	blank    sample // the first sight of that
	wasEmpty bool   // that sight was of a new program, with no conversation
	grown    bool   // a turn has left text on the screen since

	commandTyped bool      // a housekeeping command is in the input box
	commandAt    time.Time // when one left it
	chore        bool      // the running work is such a command's
}

// see takes each sample. idle says that no work is running by the earlier ones.
func (a *author) see(now time.Time, v sample, idle bool) {
	switch {
	case v.State == screenrules.Idle && v.atPrompt && idle:
		if !a.rested {
			a.rested, a.blank, a.wasEmpty = true, v, a.starting
		}
		if a.commandTyped {
			a.commandAt = now
		}
		a.commandTyped = v.input.housekeeping
	case v.State == screenrules.Working && idle:
		a.chore = a.commandTyped || now.Sub(a.commandAt) < time.Second
		a.commandTyped, a.commandAt = false, time.Time{}
	case v.State != screenrules.Working && (v.State != screenrules.Idle || !v.atPrompt):
		return // the choices of a dialog or menu look like input lines
	}
	switch {
	case !a.rested: // a prompt from the command line shows as an echo above the input box
		a.starting = a.starting && v.input.lines < 2
	case a.blank.input.lines == 0: // this agent marks no input, so work after its prompt is all there is to go by
		a.starting = false
	case v.input.lines > 0: // a screen that is half drawn has none
		a.starting = a.starting && v.input == a.blank.input
	}
}

// conclude takes the screen in which work ended, and reports whether that was a task of the user's.
func (a *author) conclude(end sample) bool {
	cleared := a.wasEmpty && end.words == a.blank.words && a.grown && a.blank.input.lines > 0
	a.grown = end.words != a.blank.words
	return !a.starting && !a.chore && !cleared
}
