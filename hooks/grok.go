package hooks

import (
	"slices"

	"agentlight/internal/status"
)

func init() {
	extrasByAgent["grok"] = extras{sent: sentByGrok, refine: refineGrok, complete: completeGrok}
}

// sentByGrok needs both, since a program that one of Grok's hooks starts inherits the variable.
func sentByGrok(p payload, in Invocation) bool {
	return in.Getenv("GROK_HOOK_EVENT") != "" && p.get("workspaceRoot").Exists()
}

// refineGrok knows a subagent's events, which come under its own id and name no parent.
func refineGrok(e *event, p payload, _ Invocation) {
	if e.outcome == status.Done {
		e.running = runningSubagents(p.get("backgroundTasks"))
	}
	if e.actor != "" || !p.get("subagentType").Exists() {
		return
	}
	e.actor = e.session
	switch e.kind {
	case sessionStart:
		e.kind = subagentStart
	case sessionEnd:
		e.kind = subagentEnd
	default:
	}
}

// completeGrok finds the call that asks. A request names none, not even a subagent's, but comes right after its call's start.
func completeGrok(r *Record, e *event) {
	if e.kind != ask {
		return
	}
	if r.Headless { // the event fires although nobody is asked
		e.kind = ignored
		return
	}
	if e.asks != status.Permission {
		return
	}
	for _, c := range slices.Backward(r.Calls) {
		asks := func(q Request) bool { return q.ID != e.request && slices.Contains(q.Calls, c.ID) }
		if !slices.ContainsFunc(r.Requests, asks) {
			e.call, e.tool, e.actor = c.ID, c.Tool, c.Actor
			return
		}
	}
}
