package hooks

import "agentlight/internal/status"

func init() { extrasByAgent["qwen"] = extras{refine: refineQwen} }

// refineQwen takes the running subagents from a stop, since one that is cancelled or fails may send no end.
func refineQwen(e *event, p payload, _ Invocation) {
	tasks := p.get("background_tasks")
	if e.outcome != status.Done || !tasks.IsArray() {
		return
	}
	e.running = []string{}
	for task := range tasks.Elements() {
		if t := fields(task); t.text("status") == "running" && t.text("agent_type") != "" && t.id("id") != "" {
			e.running = append(e.running, t.id("id"))
		}
	}
}
