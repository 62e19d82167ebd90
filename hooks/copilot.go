package hooks

import "agentlight/internal/status"

func init() { extrasByAgent["copilot"] = extras{sent: sentByCopilot, refine: refineCopilot} }

// Should Claude Code ever send a timestamp too, it also names its session in the environment.
func sentByCopilot(p payload, in Invocation) bool {
	return p.get("timestamp").Exists() && in.Getenv("CLAUDE_CODE_SESSION_ID") != p.text("session_id", "sessionId")
}

// refineCopilot knows that the runtime of VS Code's Copilot engine ends its session after each turn.
// If no Stop came first, the turn was denied, cancelled or failed.
func refineCopilot(e *event, p payload, in Invocation) {
	outcome := map[string]status.State{"complete": status.Idle, "error": status.Error}[p.text("reason")]
	if e.kind == sessionEnd && outcome != "" && hasWord(in.Processes.Args(in.caller("COPILOT_LOADER_PID").PID), "--headless") {
		*e = e.ends(outcome)
		e.withinTurn, e.joinsOnly = true, true
	}
}
