package hooks

import (
	"slices"
	"time"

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
func refineGrok(e *event, p payload, in Invocation) {
	if e.outcome == status.Done {
		e.running, e.at = runningSubagents(p.get("backgroundTasks")), in.Now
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
// It also distrusts a stop's list of subagents right after a tool, since one that has just started is not on it yet.
func completeGrok(r *Record, e *event) {
	if e.running != nil && e.at.Sub(r.Turn.Active.Time()).Abs() < time.Second {
		for _, id := range r.Subagents {
			if !slices.Contains(e.running, id) {
				e.running = append(e.running, id)
			}
		}
	}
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
