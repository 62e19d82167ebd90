package agentlogs

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
)

// codexPlanReach is how much of the rollout's end is searched. Codex writes a plan twice, with its escapes.
const codexPlanReach = 4 * hooks.MaxInput

// codexPlan reads the rollout backwards. Of several plans in one turn, Codex asks about the last.
func codexPlan(r hooks.Record) (Plan, error) {
	data, info, err := readEnd(r.Log, codexPlanReach)
	if err != nil {
		return Plan{}, err
	}
	var end gjson.Result // the line that ended the last turn
	for _, raw := range slices.Backward(bytes.Split(data, []byte("\n"))) {
		if gjson.GetBytes(raw, "type").Str != "event_msg" || !gjson.ValidBytes(raw) {
			continue
		}
		line := gjson.ParseBytes(raw)
		switch event := line.Get("payload"); event.Get("type").Str {
		case "task_started", "turn_aborted", "thread_rolled_back":
			return Plan{}, errNoPlan
		case "task_complete":
			if end.Exists() || event.Get("error").IsObject() {
				return Plan{}, errNoPlan
			}
			end = line
		case "item_completed":
			isOfTurn := end.Exists() && event.Get("turn_id").Str == end.Get("payload.turn_id").Str && event.Get("thread_id").Str == r.Session
			if isOfTurn && event.Get("item.type").Str == "Plan" {
				return Plan{Markdown: event.Get("item.text").Str, At: timeOf(end.Get("timestamp"), modified(info))}, nil
			}
		}
	}
	return Plan{}, errNoPlan
}
