package hooks

import "agentlight/internal/status"

var gemini = Agent{
	Name: "gemini", Title: "Gemini CLI",
	Events: []Subscription{
		{Event: "SessionStart"}, {Event: "BeforeAgent"}, {Event: "BeforeTool"}, {Event: "Notification"},
		{Event: "AfterTool"}, {Event: "AfterAgent"}, {Event: "PreCompress"}, {Event: "SessionEnd"},
	},
	decode: decodeGemini,
	locate: func(r *Record, _ event, in Invocation) bool {
		return r.attach(in.caller("").ID, in, "-p", "--prompt")
	},
}

func decodeGemini(name string, p payload, _ Invocation) event {
	e := event{session: p.id("session_id"), cwd: p.path("cwd"), log: p.path("transcript_path"), tool: p.id("tool_name")}
	if e.tool != "" {
		e.input, e.delegates = fingerprint(p.get("tool_input")), e.tool == "invoke_agent"
	}
	switch name {
	case "SessionStart":
		return e.is(sessionStart)
	case "BeforeAgent":
		return e.is(prompt)
	case "BeforeTool":
		return e.is(toolStart)
	case "AfterTool":
		return e.is(toolEnd)
	case "Notification":
		if p.text("notification_type") != "ToolPermission" {
			return e.is(notice)
		}
		// The dialog's type is all that it says of its tool.
		e.asks = status.Permission
		switch p.get("details").Get("type").Text() {
		case "exec":
			e.tool = "run_shell_command"
		case "ask_user":
			e.tool, e.asks = "ask_user", status.Question
		default:
			e.notFrom = []string{"run_shell_command", "ask_user"}
		}
		return e.is(ask)
	case "AfterAgent":
		// A failed turn ends in this event too. The transcript has the last word.
		if p.text("prompt_response") == "[no response text]" {
			return e.ends(status.Error)
		}
		return e.ends(status.Done)
	case "PreCompress":
		if p.text("trigger") == "manual" { // "auto" precedes every model call
			return e.is(compactStart)
		}
	case "SessionEnd":
		return e.is(sessionEnd)
	}
	return e
}
