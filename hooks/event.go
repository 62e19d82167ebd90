package hooks

import (
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// eventKind is a step in a session's life, in no agent's words.
type eventKind int

const (
	ignored       eventKind = iota
	sessionStart            // the session exists; it says nothing of a turn
	prompt                  // the user began a turn, so no dialog of the main agent is open
	busy                    // the model works, with no user involved
	limitRetry              // the model refused a call with a usage limit, and the agent will try again
	toolStart               // before a tool, and before any approval of it
	toolEnd                 // after a tool, however it ended
	batchEnd                // all of an actor's tools are over and its turn goes on
	ask                     // a dialog opened
	reminder                // some dialog is still open
	answer                  // the named request was answered
	notice                  // a notification of a kind that we do not know; it changes no state
	turnEnd                 // see event.outcome
	compactStart            // the user asked for compaction, which is no task that can be done
	compactEnd              // the compaction is over
	subagentStart           // see event.actor
	subagentEnd             // see event.actor
	sessionEnd              // the row should leave
	quotas                  // usage figures, which belong to no session
)

// kindNames are the kinds as agent.json spells them. It spells turnEnd by the outcome.
var kindNames = [...]string{
	ignored: "nothing", sessionStart: "session_start", prompt: "prompt", busy: "busy", limitRetry: "limit_retry", toolStart: "tool_start", toolEnd: "tool_end",
	batchEnd: "batch_end", ask: "ask", reminder: "reminder", answer: "answer", notice: "notice", turnEnd: "done",
	compactStart: "compact_start", compactEnd: "compact_end", subagentStart: "subagent_start", subagentEnd: "subagent_end",
	sessionEnd: "session_end", quotas: "quotas",
}

// event is what a payload says. Its content never reaches a Record.
type event struct {
	kind    eventKind
	session string    // the agent's id for the session; the parent's for a subagent
	actor   string    // the subagent that it comes from; empty for the main agent
	turn    string    // the agent's id for the turn, if it has one
	at      time.Time // when it happened, if its hook may run much later
	cwd     string
	log     string    // the session's own log, for the daemon to read
	runner  proc.Info // the process that ran the hook
	home    string    // the agent's config folder, likewise

	tool      string
	call      string      // the agent's id for the call, if it has one
	input     uint64      // a fingerprint of the tool's input, 0 if unknown; stored only salted
	elsewhere bool        // the call names a folder to run in, which its request will not repeat
	delegates bool        // the call only waits for a subagent, so a dialog is never its own
	batch     []namedCall // the calls that a batchEnd lists
	unordered bool        // the agent may not wait for its tool hooks; see unordered.go

	request    string      // the agent's id for the request, if it has one
	asks       status.Kind // on toolStart too, for a tool that is itself a question
	notFrom    []string    // tools that have dialogs of another type
	answerable bool        // the hook may wait for the user's answer, or after a turn for their next prompt, without holding the agent up
	refused    bool        // an answer after which the turn may just stop

	content content
	context Context
	name    string // that the user gave the session

	outcome  status.State // Done, Idle, Error or Limited
	cause    status.Cause
	resetsAt time.Time
	// running lists the subagents that outlive the turn. It is nil if the agent does not say.
	running []string

	approved       bool // a call that starts only once its request has been answered
	unlessSubagent bool // it may be a subagent's, and so does not count while one runs
	ifAwaited      bool // a subagent's event counts only while the turn waits for that subagent
	byKind         bool // the start and end of a subagent name only its kind, so two may have the same name
	joinsOnly      bool // it never makes a new row
	withinTurn     bool // it counts only while a turn is open
	quotas         []Quota
}

// ends makes e the end of a turn.
func (e event) ends(outcome status.State) event {
	e.kind, e.outcome = turnEnd, outcome
	return e
}

// is gives e its kind.
func (e event) is(kind eventKind) event {
	e.kind = kind
	return e
}
