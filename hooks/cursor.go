package hooks

import (
	"cmp"
	"strings"

	"agentlight/internal/status"
)

var cursor = Agent{
	Name: "cursor", Title: "Cursor",
	// Every before-tool event is a gate with no neutral answer, so the end of a tool stands in.
	Events: []Subscription{
		{Event: "sessionStart"}, {Event: "beforeSubmitPrompt"}, {Event: "postToolUse"}, {Event: "postToolUseFailure"},
		{Event: "stop"}, {Event: "sessionEnd"},
	},
	decode: decodeCursor,
	locate: locateLapsing,
	sent:   func(p payload, _ Invocation) bool { return p.get("cursor_version").Exists() },
}

// locateLapsing is for an agent that names no process and may lose a stop event.
func locateLapsing(r *Record, _ event, in Invocation) bool {
	r.Lapses = true
	return r.attach(in.caller("").ID, in, "-p", "--print")
}

func decodeCursor(name string, p payload, in Invocation) event {
	e := event{
		session: cmp.Or(p.id("conversation_id"), salvageID(in.Payload, "conversation_id"), p.id("session_id")),
		cwd:     asPath(cmp.Or(workspace(p.get("workspace_roots").First().Text()), in.Getenv("CURSOR_PROJECT_DIR"))),
		tool:    p.id("tool_name"), call: p.id("tool_use_id"),
	}
	switch name {
	case "sessionStart":
		return e.is(sessionStart)
	case "beforeSubmitPrompt":
		return e.is(prompt)
	case "preToolUse": // it arrives only through Claude Code's entry
		e.joinsOnly = true // a subagent's tools come under an id of their own
		return e.is(toolStart)
	case "postToolUse", "postToolUseFailure":
		e.joinsOnly = true
		if p.get("is_interrupt").Bool() {
			return e.ends(status.Idle)
		}
		return e.is(toolEnd)
	case "stop":
		switch p.text("status") {
		case "aborted":
			return e.ends(status.Idle)
		case "error":
			return e.ends(status.Error)
		}
		return e.ends(status.Done)
	case "sessionEnd":
		return e.is(sessionEnd)
	}
	return e
}

// workspace turns an editor's "/c:/src" or "file:///src" into a path.
func workspace(root string) string {
	root = strings.TrimPrefix(root, "file://")
	if len(root) > 2 && root[0] == '/' && root[2] == ':' {
		return root[1:]
	}
	return root
}

// salvageID finds an id in JSON that a Windows code page has garbled.
func salvageID(data, key string) string {
	_, rest, _ := strings.Cut(data, `"`+key+`"`)
	rest, quoted := strings.CutPrefix(strings.TrimLeft(rest, ": \t"), `"`)
	id, _, closed := strings.Cut(rest, `"`)
	if !quoted || !closed {
		return ""
	}
	return asID(id)
}
