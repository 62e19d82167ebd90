// Package gate is the one place that decides whether a caller may see a card or
// act. It stops accidents and sandboxed agents. It does not stop a program that
// runs freely as the user, which can change the settings or type into a terminal.
package gate

import "fmt"

// Role is what a caller is taken for. It is learnt from the connection, never from what the caller says.
type Role int

// The roles. The zero one may do the least.
const (
	Stranger Role = iota // a browser that is not paired
	Sandbox              // another pid namespace, or a peer that cannot be named
	Agent                // a tracked agent, or a process that one started
	Script               // also a command that a person types
	Panel                // our program running `panel` in a terminal's foreground
	PopIn                // the tray, whoever started it
	Machine              // another machine, over the user's ssh
	Browser              // a paired one
)

// Caller is whoever asks.
type Caller struct {
	Role Role
	// Why says what gave a sandbox or an agent away.
	Why string
}

// Act is something that a caller wants.
type Act int

// The acts.
const (
	Watch Act = iota // the states
	ReadCard
	AnswerByID
	AnswerByKeys
	PressKey
	PressKeyInOwnDialog // the session that waits is the calling agent itself
	Prompt
	Jump
	Mark
	Dismiss
	Show
	Quit
	Link // serve the interface to another machine
	Pair // a browser, from a terminal
	PairUnattended
	Revoke    // a browser's pairing
	ActOnHost // answer or prompt a session on another machine, whose own gate then decides
)

// Switches are the settings that open the gate further.
type Switches struct {
	Answers bool // answers.enabled
	Control bool // control.enabled
}

// condition is what must be switched on for an act.
type condition int

const (
	always      condition = 0
	withAnswers condition = 1 << iota
	withControl
)

// rights lists what each role may do. Whatever is missing, it never may.
var rights = map[Role]map[Act]condition{
	PopIn: {
		Watch: always, ReadCard: always, AnswerByID: withAnswers, AnswerByKeys: withAnswers,
		Jump: always, Mark: always, Dismiss: always, Show: always, Quit: always, Pair: always, Revoke: always, ActOnHost: withAnswers,
	},
	Panel: {
		Watch: always, ReadCard: always, AnswerByID: withAnswers, AnswerByKeys: always, PressKey: always, Prompt: always,
		Jump: always, Mark: always, Dismiss: always, Show: always, Quit: always, ActOnHost: withAnswers,
	},
	Script: {
		Watch: always, ReadCard: always, AnswerByID: withAnswers | withControl, AnswerByKeys: withAnswers | withControl,
		PressKey: withControl, Prompt: withControl, Jump: always, Mark: always, Dismiss: always, Show: always, Quit: always,
		Link: always, Pair: always, PairUnattended: withControl, Revoke: always, ActOnHost: withAnswers | withControl,
	},
	Agent: {
		Watch: always, ReadCard: withControl, PressKey: withControl, Prompt: withControl,
		Jump: always, Mark: always, Dismiss: always, Show: always, Quit: always,
	},
	Sandbox: {Watch: always},
	Machine: {
		Watch: always, ReadCard: always, AnswerByID: withAnswers, AnswerByKeys: withAnswers,
		Prompt: withAnswers, Jump: always, Mark: always, Link: always,
	},
	Browser: {
		Watch: always, ReadCard: always, AnswerByID: withAnswers, AnswerByKeys: withAnswers, Prompt: withAnswers,
		Mark: always, Dismiss: always, ActOnHost: withAnswers,
	},
}

// Check returns nil if the caller may act, and otherwise a Refusal.
func Check(caller Caller, act Act, on Switches) error {
	needs, ever := rights[caller.Role][act]
	refuse := func(cause, fix string) error {
		return Refusal{Cause: fmt.Sprintf("the caller was taken for %s, which %s", caller, cause), Fix: fix}
	}
	switch {
	case !ever:
		return refuse("may never "+act.String(), instead(caller.Role))
	case needs&withAnswers != 0 && !on.Answers:
		return refuse("may "+act.String()+" only with answers.enabled, and that is turned off"+here(caller, act),
			"To allow it: agentlight config set answers.enabled true")
	case needs&withControl != 0 && !on.Control:
		return refuse("may "+act.String()+" only with control.enabled; that is turned off, because one agent could use it to steer another",
			"To allow it: agentlight config set control.enabled true")
	}
	return nil
}

// ShowTakesKeyboard reports whether the list that a caller opens may take the keyboard. Only a person may ask for that.
func ShowTakesKeyboard(caller Caller) bool { return caller.Role != Agent }
