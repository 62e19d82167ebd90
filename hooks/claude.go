package hooks

import (
	"time"

	"agentlight/internal/status"
)

func init() {
	extrasByAgent["claude"] = extras{refine: func(e *event, p payload, _ Invocation) {
		if e.outcome == status.Done {
			e.running = claudeSubagents(p)
		} else if e.kind == quotas {
			e.quotas = claudeQuotas(p)
		}
	}}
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
