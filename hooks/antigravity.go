package hooks

import (
	"strings"

	"agentlight/internal/status"
)

var antigravity = Agent{
	Name: "antigravity", Title: "Antigravity",
	// PreToolUse is a gate whose decision is required, so the model call stands in.
	Events: []Subscription{
		{Event: "PreInvocation", Answer: "{}"},
		{Event: "PostToolUse", Answer: "{}"},
		{Event: "Stop", Answer: `{"decision":""}`},
	},
	decode: decodeAntigravity,
	locate: locateLapsing,
}

func decodeAntigravity(name string, p payload, _ Invocation) event {
	e := event{session: p.id("conversationId"), cwd: asPath(workspace(p.get("workspacePaths").First().Text()))}
	switch name {
	case "SessionStart":
		return e.is(sessionStart)
	case "PreInvocation":
		if p.get("invocationNum").Int() == 0 {
			return e.is(prompt)
		}
		return e.is(busy)
	case "PostToolUse":
		e.joinsOnly, e.withinTurn = true, true
		return e.is(busy)
	case "Stop":
		reason, message := strings.ToUpper(p.text("terminationReason")), p.text("error")
		switch fullyIdle := p.get("fullyIdle"); {
		case message != "" || reason == "ERROR":
			return e.ends(Failure(message))
		case reason == "USER_CANCELED":
			return e.ends(status.Idle)
		case strings.HasPrefix(reason, "MAX_"):
			return e.ends(status.Error)
		case fullyIdle.Exists() && !fullyIdle.Bool(): // background work; another Stop follows
			e.running = []string{"background"}
		default:
			e.running = []string{}
		}
		return e.ends(status.Done)
	}
	return e
}
