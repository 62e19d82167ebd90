package hooks

import (
	"cmp"
	"strings"

	"agentlight/internal/status"
)

// copilot is the CLI and both engines of VS Code, which read the same file.
var copilot = Agent{
	Name: "copilot", Title: "Copilot",
	// permissionRequest is a gate, and fires with no dialog shown: notification stands in.
	Events: []Subscription{
		{Event: "SessionStart"}, {Event: "UserPromptSubmit"}, {Event: "PreToolUse"}, {Event: "PostToolUse"},
		{Event: "PostToolUseFailure"}, {Event: "notification"}, {Event: "Stop"}, {Event: "ErrorOccurred"},
		{Event: "PreCompact"}, {Event: "SubagentStart"}, {Event: "SubagentStop"}, {Event: "SessionEnd"},
	},
	decode: decodeCopilot,
	locate: func(r *Record, _ event, in Invocation) bool {
		r.Lapses = in.Getenv("COPILOT_CLI") == "" // VS Code tells of neither an interrupt nor a closed chat
		return r.attach(in.caller("COPILOT_LOADER_PID").ID, in, "-p", "--prompt")
	},
	// Should Claude Code ever send a timestamp too, it also names its session in the environment.
	sent: func(p payload, in Invocation) bool {
		return p.get("timestamp").Exists() && in.Getenv("CLAUDE_CODE_SESSION_ID") != p.text("session_id", "sessionId")
	},
}

func decodeCopilot(name string, p payload, in Invocation) event {
	e := event{
		session: p.id("session_id", "sessionId"), actor: p.id("agent_id", "agentId"), cwd: p.path("cwd"),
		home: in.configFolder("COPILOT_HOME", ".copilot"),
		tool: p.id("tool_name", "toolName"), call: p.id("tool_use_id"),
	}
	// A subagent's events come under its own id.
	if parent := p.id("parent_agent_id", "parentAgentId"); parent != "" && parent != e.session {
		e.session, e.actor = parent, cmp.Or(e.actor, e.session)
	}
	if e.tool != "" {
		e.input = fingerprint(p.get("tool_input", "toolArgs"))
		e.delegates = e.tool == "Agent" || e.tool == "task" || e.tool == "runSubagent"
	}
	switch strings.ToLower(name) { // each event has two spellings
	case "sessionstart":
		return e.is(sessionStart)
	case "userpromptsubmit", "userpromptsubmitted":
		if strings.HasPrefix(p.text("prompt"), "<system_notification>") {
			return e.is(busy)
		}
		return e.is(prompt)
	case "pretooluse":
		if e.tool == "AskUserQuestion" || e.tool == "ask_user" || e.tool == "vscode_askQuestions" {
			e.asks = status.Question
		}
		return e.is(toolStart)
	case "posttooluse", "posttoolusefailure":
		return e.is(toolEnd)
	case "notification":
		e.at = Millis(p.get("timestamp").Int()).Time() // it is not waited for, and may land after the answer
		switch p.text("notification_type") {
		case "permission_prompt":
			e.asks = status.Permission
			return e.is(ask)
		case "elicitation_dialog":
			e.asks = status.Question
			return e.is(ask)
		case "agent_idle", "agent_completed", "shell_completed", "shell_detached_completed": // steps within a turn
		default:
			return e.is(notice)
		}
	case "stop", "agentstop":
		return e.ends(status.Done)
	case "erroroccurred":
		if recoverable := p.get("recoverable"); recoverable.Exists() && !recoverable.Bool() {
			return e.ends(Failure(p.get("error").Get("message").Text()))
		}
	case "precompact":
		if p.text("trigger") == "manual" {
			return e.is(compactStart)
		}
	case "subagentstart":
		return e.is(subagentStart)
	case "subagentstop":
		return e.is(subagentEnd)
	case "sessionend":
		return e.is(sessionEnd)
	}
	return e
}
