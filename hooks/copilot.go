package hooks

import (
	"strings"

	"agentlight/internal/status"
)

func init() { extrasByAgent["copilot"] = extras{sent: sentByCopilot, refine: refineCopilot} }

// sentByCopilot knows the runtime by its variable, and VS Code's own engine by the folder of its transcripts.
// An agent that Copilot has started inherits the variable, but the runtime never sends hookEventName.
func sentByCopilot(p payload, in Invocation) bool {
	byRuntime := in.Getenv("COPILOT_CLI") != "" && !p.get("hookEventName").Exists()
	return p.get("timestamp").Exists() && (byRuntime || strings.Contains(strings.ToLower(p.text("transcript_path")), "github.copilot-chat"))
}

// refineCopilot knows that the runtime ends its session after each turn, in VS Code's Copilot engine and under the Agent Client Protocol.
// If no Stop came first, the turn was denied, cancelled or failed.
func refineCopilot(e *event, p payload, in Invocation) {
	outcome := map[string]status.State{"complete": status.Idle, "error": status.Error}[p.text("reason")]
	if e.kind == sessionEnd && outcome != "" && hasWord(in.Processes.Args(in.caller("COPILOT_LOADER_PID").PID), "--headless", "--acp") {
		*e = e.ends(outcome)
		e.withinTurn, e.joinsOnly = true, true
	}
}
