package hooks

import (
	"cmp"
	"strings"

	"agentlight/internal/status"
)

var codex = Agent{
	Name: "codex", Title: "Codex",
	// Codex ignores an event that it does not know. Adding one later costs the user a new review.
	Events: []Subscription{
		{Event: "SessionStart"}, {Event: "UserPromptSubmit"}, {Event: "PreToolUse"}, {Event: "PermissionRequest"},
		{Event: "PostToolUse"}, {Event: "Stop"}, {Event: "Interrupt"}, {Event: "PreCompact"},
		{Event: "PostCompact"}, {Event: "SubagentStart"}, {Event: "SubagentStop"}, {Event: "SessionEnd"},
	},
	decode: decodeCodex,
	locate: locateCodex,
}

func decodeCodex(name string, p payload, in Invocation) event {
	e := event{
		session: p.id("session_id"), actor: p.id("agent_id"), turn: p.id("turn_id"), cwd: p.path("cwd"),
		log: p.path("transcript_path"), home: in.configFolder("CODEX_HOME", ".codex"),
		tool: p.id("tool_name"), call: p.id("tool_use_id"),
	}
	// A request adds a description to its call's input, and trims the command.
	if command := p.get("tool_input").Get("command"); command.Exists() {
		e.input = mix(0, strings.TrimSpace(cmp.Or(command.Text(), string(command))))
	} else if e.tool != "" {
		e.input = fingerprint(p.get("tool_input"))
	}
	switch name {
	case "SessionStart":
		return e.is(sessionStart)
	case "UserPromptSubmit":
		return e.is(prompt)
	case "PreToolUse":
		if e.tool == "request_user_input" {
			e.asks = status.Question
		}
		return e.is(toolStart)
	case "PermissionRequest":
		e.asks = status.Permission
		return e.is(ask)
	case "PostToolUse":
		return e.is(toolEnd)
	case "Stop":
		return e.ends(status.Done)
	case "Interrupt":
		return e.ends(status.Idle)
	case "PreCompact":
		if p.text("trigger") == "manual" {
			return e.is(compactStart)
		}
	case "PostCompact":
		return e.is(compactEnd)
	case "SubagentStart":
		return e.is(subagentStart)
	case "SubagentStop":
		return e.is(subagentEnd)
	case "SessionEnd":
		return e.is(sessionEnd)
	}
	return e
}
