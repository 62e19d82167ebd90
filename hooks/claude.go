package hooks

import (
	"strings"
	"time"

	"agentlight/internal/status"
)

// borrowed is the agent whose hook entries other agents run too.
const borrowed = "claude"

var claude = Agent{
	Name: "claude", Title: "Claude Code", Oldest: "2.0.45",
	// An event that the version does not know halts Claude Code at start-up.
	// Where an event's first version is not published, Since is the first one seen with it.
	Events: []Subscription{
		{Event: "SessionStart"}, {Event: "UserPromptSubmit"}, {Event: "PreToolUse"}, {Event: "PostToolUse"},
		{Event: "Notification"}, {Event: "Stop"}, {Event: "SubagentStop"}, {Event: "PreCompact"},
		{Event: "SessionEnd"},
		{Event: "SubagentStart", Since: "2.0.43"},
		{Event: "PermissionRequest", Since: "2.0.45"},
		{Event: "StopFailure", Since: "2.1.78"},
		{Event: "PostToolUseFailure", Since: "2.1.119"},
		{Event: "PostToolBatch", Since: "2.1.358"},
		{Event: "Interrupt", Since: "2.1.358"},
	},
	decode: decodeClaude,
	locate: func(r *Record, _ event, in Invocation) bool {
		r.attach(in.caller("CLAUDE_PID").ID, in)
		r.Headless = claudeUnattended(in)
		return true
	},
}

func claudeUnattended(in Invocation) bool { return in.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" }

func decodeClaude(name string, p payload, in Invocation) event {
	e := event{
		session: p.id("session_id"), actor: p.id("agent_id"), turn: p.id("prompt_id"), cwd: p.path("cwd"),
		home: in.configFolder("CLAUDE_CONFIG_DIR", ".claude"),
		tool: p.id("tool_name"), call: p.id("tool_use_id"),
	}
	if e.tool != "" {
		e.input, e.delegates = fingerprint(p.get("tool_input")), e.tool == "Agent" || e.tool == "Task"
	}
	switch name {
	case "SessionStart":
		if p.text("source") == "compact" {
			e.cwd = ""
			return e.is(compactEnd)
		}
		return e.is(sessionStart)
	case "UserPromptSubmit":
		if strings.HasPrefix(p.text("prompt"), "<task-notification>") {
			return e.is(busy)
		}
		return e.is(prompt)
	case "PreToolUse":
		return e.is(toolStart)
	case "PostToolUse", "PostToolUseFailure":
		return e.is(toolEnd)
	case "PostToolBatch":
		return e.is(batchEnd)
	case "PermissionRequest", "Notification":
		if claudeUnattended(in) { // the event fires though nobody is asked
			return e
		}
		return claudeDialog(e, name, p)
	case "Stop":
		e.running = claudeSubagents(p)
		return e.ends(status.Done)
	case "StopFailure":
		return e.ends(Failure(p.text("error")))
	case "Interrupt":
		return e.ends(status.Idle)
	case "SubagentStart":
		return e.is(subagentStart)
	case "SubagentStop":
		return e.is(subagentEnd)
	case "PreCompact":
		if p.text("trigger") == "manual" {
			return e.is(compactStart)
		}
	case "PostCompact":
		return e.is(compactEnd)
	case "SessionEnd":
		return e.is(sessionEnd)
	case "StatusLine":
		e.quotas = claudeQuotas(p)
		return e.is(quotas)
	}
	return e
}

func claudeDialog(e event, name string, p payload) event {
	e.asks = status.Permission
	if e.tool == "AskUserQuestion" {
		e.asks = status.Question
	}
	if name == "PermissionRequest" {
		return e.is(ask)
	}
	switch p.text("notification_type") {
	case "permission_prompt":
		return e.is(reminder)
	case "elicitation_dialog":
		e.asks = status.Question
		return e.is(ask)
	case "", "idle_prompt", "auth_success", "elicitation_complete", "elicitation_response":
		return e
	}
	return e.is(notice)
}

// claudeSubagents leaves out background commands: a server may run all day.
func claudeSubagents(p payload) []string {
	tasks := p.get("background_tasks")
	if !tasks.IsArray() {
		return nil
	}
	running := []string{}
	for task := range tasks.Elements() {
		t := fields(task)
		if state := t.text("status"); t.text("type") == "subagent" && t.id("id") != "" &&
			(state == "" || state == "running" || state == "pending") {
			running = append(running, t.id("id"))
		}
	}
	return running
}

func claudeQuotas(p payload) []Quota {
	var found []Quota
	for _, window := range []string{"five_hour", "seven_day"} {
		limit := fields(p.get("rate_limits").Get(window))
		if used := limit.get("used_percentage"); used.Exists() {
			found = append(found, Quota{
				Window: window, UsedPercent: min(max(used.Float(), 0), 100),
				ResetsAt: Millis(limit.get("resets_at").Int() * int64(time.Second/time.Millisecond)).Time(),
			})
		}
	}
	return found
}
