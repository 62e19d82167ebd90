// Package status is the vocabulary that every part shares: states, lights,
// sessions and the Snapshot that all surfaces draw.
package status

import "slices"

// State is what a session is doing.
type State string

// The states, most urgent first.
const (
	AwaitingInput State = "awaiting_input"
	Limited       State = "limited"
	Error         State = "error"
	Executing     State = "executing"
	Thinking      State = "thinking"
	Done          State = "done"
	Idle          State = "idle"
)

// States lists the states, most urgent first.
var States = []State{AwaitingInput, Limited, Error, Executing, Thinking, Done, Idle}

// Valid reports whether s is one of States.
func (s State) Valid() bool { return slices.Contains(States, s) }

// Light is the lamp that a state turns on.
type Light string

// The three lights, and none.
const (
	Waiting Light = "waiting"
	Stopped Light = "stopped"
	Working Light = "working"
	Off     Light = "off"
)

// Light returns the lamp for a state that nobody has seen yet.
func (s State) Light() Light {
	switch s {
	case AwaitingInput:
		return Waiting
	case Limited, Error, Done:
		return Stopped
	case Executing, Thinking:
		return Working
	default:
		return Off
	}
}

// Glyph is the state's sign in a terminal, so that colour is never the only one.
func (s State) Glyph() string {
	switch s {
	case AwaitingInput:
		return "!"
	case Limited:
		return "⊘"
	case Error:
		return "✕"
	case Done:
		return "✓"
	case Idle:
		return "○"
	default:
		return "●"
	}
}

// Kind says what a waiting session asks for.
type Kind string

// The kinds of request.
const (
	Permission Kind = "permission"
	Question   Kind = "question"
	Auth       Kind = "auth"
)

// Valid reports whether k is one of the three kinds.
func (k Kind) Valid() bool { return k == Permission || k == Question || k == Auth }

// Cause says why a turn failed. It is empty where the agent does not tell.
type Cause string

// Causes lists the causes.
var Causes = []Cause{"auth", "billing", "server", "network", "length", "request"}

// Valid reports whether c is one of Causes.
func (c Cause) Valid() bool { return slices.Contains(Causes, c) }

// Source names the evidence behind a state.
type Source string

// The sources.
const (
	FromHook    Source = "hook"    // the agent's hook or plugin
	FromReport  Source = "report"  // `agentlight report`
	FromSide    Source = "side"    // the agent's own status file or log
	FromProcess Source = "process" // a child process of the agent
	FromSocket  Source = "socket"  // the agent's own daemon
	FromOSC     Source = "osc"     // OSC 7501, read by the wrapper
	FromScreen  Source = "screen"  // a screen rule
	FromPrompt  Source = "prompt"  // a plain prompt, such as sudo's
	FromShell   Source = "shell"   // shell prompt marks
	FromRemote  Source = "remote"  // another machine's agentlight
)
