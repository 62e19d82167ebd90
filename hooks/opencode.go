package hooks

import (
	"cmp"
	"time"

	"agentlight/internal/status"
)

// opencode has no command hooks. Its plugin runs the hook with each of these
// events, cut down to ids, and adds "root" and "directory".
var opencode = Agent{
	Name: "opencode", Title: "opencode",
	Events: []Subscription{
		{Event: "session.created"}, {Event: "session.status"}, {Event: "session.error"}, {Event: "session.deleted"},
		{Event: "message.part.updated"}, {Event: "permission.asked"}, {Event: "permission.replied"}, {Event: "question.asked"},
		{Event: "question.replied"}, {Event: "question.rejected"},
	},
	decode: decodeOpencode,
	locate: func(r *Record, _ event, in Invocation) bool {
		return r.attach(in.caller("OPENCODE_PID").ID, in, "run")
	},
}

func decodeOpencode(name string, p payload, in Invocation) event {
	properties := fields(p.get("properties"))
	own := properties.id("sessionID")
	e := event{session: cmp.Or(p.id("root"), own), cwd: p.path("directory")}
	if own != e.session {
		e.actor = own
	}
	switch name {
	case "session.created":
		if e.actor != "" {
			return e.is(subagentStart)
		}
		return e.is(sessionStart)
	case "session.status":
		if properties.get("status").Get("type").Text() != "idle" {
			return e.is(busy)
		}
		e.withinTurn = true // an idle follows every error and abort, twice
		return e.ends(status.Done)
	case "session.error":
		return opencodeError(e, fields(properties.get("error")), in.Now)
	case "session.deleted":
		if e.actor != "" {
			return e.is(subagentEnd)
		}
		return e.is(sessionEnd)
	case "message.part.updated":
		return opencodePart(e, fields(properties.get("part")))
	case "permission.asked", "question.asked":
		e.request, e.call, e.asks = properties.id("id"), asID(properties.get("tool").Get("callID").Text()), status.Question
		if name == "permission.asked" {
			e.tool, e.asks = properties.id("permission"), status.Permission
		}
		return e.is(ask)
	case "permission.replied", "question.replied", "question.rejected":
		e.request = properties.id("requestID")
		e.refused = name == "question.rejected" || properties.text("reply") == "reject"
		return e.is(answer)
	}
	return e
}

func opencodePart(e event, part payload) event {
	if part.text("type") == "compaction" && !part.get("auto").Bool() {
		return e.is(compactStart)
	}
	e.tool, e.call, e.withinTurn = part.id("tool"), part.id("callID"), true
	switch part.get("state").Get("status").Text() {
	case "running":
		return e.is(toolStart)
	case "completed", "error":
		return e.is(toolEnd)
	}
	return e
}

func opencodeError(e event, failure payload, now time.Time) event {
	data := fields(failure.get("data"))
	switch {
	case failure.text("name") == "MessageAbortedError":
		return e.ends(status.Idle)
	case failure.text("name") == "ContextOverflowError":
		return e // it compacts and goes on
	case data.get("statusCode").Int() == 429:
		// A wait of seconds is a retry hint, not the end of a limit.
		if wait := data.get("responseHeaders").Get("retry-after").Int(); wait >= 60 && wait < 1<<25 {
			e.resetsAt = now.Add(time.Duration(wait) * time.Second)
		}
		return e.ends(status.Limited)
	}
	return e.ends(status.Error)
}
