package agentlogs

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
)

// codexPlanReach is how much of the rollout's end is searched. Codex writes a plan twice, with its escapes.
const codexPlanReach = 4 * hooks.MaxInput

// codexPlan reads the rollout backwards. Of several messages with a plan in one turn, Codex asks about the last.
func codexPlan(r hooks.Record) (Plan, error) {
	data, info, err := readEnd(r.Log, codexPlanReach)
	if err != nil {
		return Plan{}, err
	}
	var end gjson.Result // the line that ended the last turn
	var blocks []string  // of the message that follows the plan's item
	for _, raw := range slices.Backward(bytes.Split(data, []byte("\n"))) {
		if !gjson.ValidBytes(raw) {
			continue
		}
		line := gjson.ParseBytes(raw)
		switch event := line.Get("payload"); event.Get("type").Str {
		case "message":
			if found := codexPlanBlocks(event); len(found) > 0 {
				blocks = found
			}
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
				plan := Plan{Markdown: event.Get("item.text").Str, At: timeOf(end.Get("timestamp"), modified(info))}
				if len(blocks) > 1 { // the item has only the last, but Codex draws them all as one plan, and the model has them all
					plan.Markdown = strings.Join(blocks, "")
				}
				return plan, nil
			}
		}
	}
	return Plan{}, errNoPlan
}

// proposedPlan matches a block. Codex takes a tag that is alone on its line, between blanks of any kind.
var proposedPlan = regexp.MustCompile(strings.ReplaceAll(`(?ms)^ *<proposed_plan> *\n(.*?)(?:^ *</proposed_plan> *$|\z)`, " ", `[\t\v\f\r\x{85}\pZ]`))

// codexPlanBlocks returns the plans that a message of the model's proposes.
func codexPlanBlocks(message gjson.Result) (blocks []string) {
	if message.Get("role").Str != "assistant" {
		return nil
	}
	var said strings.Builder
	for _, part := range message.Get("content.#.text").Array() {
		said.WriteString(part.Str)
	}
	for _, block := range proposedPlan.FindAllStringSubmatch(said.String(), -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}
