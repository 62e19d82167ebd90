package resolve

import "agentlight/internal/status"

// The reasons. Each is a fixed sentence, so that a row changes only when its reason does.
const (
	whyNew           = "the session has had no prompt yet"
	whyThinking      = "the model is working on a prompt"
	whyExecuting     = "a tool is running"
	whyAnswered      = "the request was answered and the turn goes on"
	whySubagents     = "subagents are still running"
	whyCompacting    = "the conversation is being compacted"
	whyCompacted     = "the compaction is over"
	whyStillBusy     = "the agent says that it is working"
	whyAtPrompt      = "the agent says that it is at its prompt"
	whyLapsed        = "the agent has been silent for long, and cannot report an interrupt"
	whyRunnerGone    = "the process that ran the turn has ended"
	whyMayGoOn       = "the turn has ended, but a goal or a stop hook may start another"
	whySuspended     = "the agent is suspended"
	whyRefused       = "the prompt did not start a turn"
	whyDismissed     = "the dialog after the turn was closed"
	whyClosed        = "the session has ended, and its program is still open"
	whyReported      = "a script reported this state"
	whySeen          = "the turn finished and you have seen it"
	whyRetrying      = "the agent waits to try again after a usage limit"
	whyStartUpDialog = "the agent has not got past its start, where it asks about trust or signing in"
	whyReset         = "the usage limit has reset"
)

// What is missing, for a row that is unsure.
const (
	whyAnswerUntold    = "the request may have been answered: the agent tells nothing until the tool ends"
	whyDismissalUntold = "the dialog may have been closed: the agent tells nothing until the next prompt"
	whyTerminalUntold  = "its terminal may have closed: the agent does not tell which of several in this folder it was"
	whyCancelUntold    = "the turn may have been cancelled: the agent tells nothing of that here"
	whyRequestUntold   = "it may be asking for approval: the agent tells nothing of that here"
)

func whyAsked(kind status.Kind) string {
	switch kind {
	case status.Question:
		return "the agent asked a question"
	case status.Auth:
		return "the agent needs you to sign in"
	default:
		return "the agent asked for permission"
	}
}

func whyEnded(state status.State) string {
	switch state {
	case status.Done:
		return "the agent finished its turn"
	case status.Limited:
		return "the agent hit a usage limit"
	case status.Error:
		return "the turn failed"
	default:
		return "the turn was interrupted"
	}
}

// whyOnScreen stands in where an observation brings no sentence of its own.
func whyOnScreen(state status.State) string {
	switch state {
	case status.AwaitingInput:
		return "the screen shows a dialog"
	case status.Limited:
		return "the screen shows a usage limit"
	case status.Error:
		return "the screen shows a failure"
	case status.Thinking, status.Executing:
		return "the screen shows the agent working"
	case status.Done:
		return "the screen shows that the work has ended"
	default:
		return "the screen shows no work and no dialog"
	}
}

// IsFinish reports whether the row's last turn finished by itself, also if that has been seen since.
func IsFinish(s status.Session) bool { return s.State == status.Done || s.Why == whySeen }
