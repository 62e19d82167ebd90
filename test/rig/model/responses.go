package model

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// responses answers Codex over the Responses API.
func responses(x *exchange) {
	o := x.obey(responsesOrder(x))
	if o.verb == "THROTTLE" { // Codex tries again only after a refusal within the stream
		problem := object{"code": "rate_limit_exceeded", "message": "Rate limit reached. Please try again in 1s."}
		x.typedEvent("response.failed", object{"response": object{"id": newID("resp"), "status": "failed", "error": problem}})
		return
	}
	codexUsage(x, o.failure() == http.StatusTooManyRequests)
	if status := o.failure(); status != 0 {
		problem := object{"type": "server_error", "message": "Failing as told"}
		if status == http.StatusTooManyRequests {
			problem["type"], problem["plan_type"], problem["resets_at"] = "usage_limit_reached", "plus", time.Now().Add(time.Hour).Unix()
		}
		x.json(status, object{"error": problem})
		return
	}
	id := newID("resp")
	x.typedEvent("response.created", object{"response": object{"id": id}})
	items := codexItems(o)
	if len(items) == 0 {
		message := object{"type": "message", "id": newID("msg"), "role": "assistant", "content": []object{}}
		x.typedEvent("response.output_item.added", object{"item": message})
		text := x.speak(o, func(piece string) {
			x.typedEvent("response.output_text.delta", object{"item_id": message["id"], "delta": piece})
		})
		message["content"] = []object{{"type": "output_text", "text": text}}
		items = []object{message}
	}
	for _, item := range items {
		x.typedEvent("response.output_item.done", object{"item": item})
	}
	usage := object{"input_tokens": 50, "output_tokens": 5, "total_tokens": 55}
	x.typedEvent("response.completed", object{"response": object{"id": id, "usage": usage}})
}

func responsesOrder(x *exchange) (o order) {
	// With --approve-for-me, Codex asks the model instead of the user. A slow
	// verdict gives a wrong yellow the time to show.
	if x.body.Get("text.format.schema.properties.outcome").Exists() {
		time.Sleep(2 * time.Second)
		return order{verb: "SAY", argument: encode(object{"outcome": "allow", "risk_level": "low", "user_authorization": "high", "rationale": "Harmless."})}
	}
	if x.body.Get("text.format.schema").Exists() { // an errand, such as naming the thread
		return o
	}
	for _, item := range x.body.Get("input").Array() {
		if strings.HasSuffix(item.Get("type").Str, "_call_output") {
			o.results = append(o.results, item.Get("output").String())
		} else if item.Get("role").Str == "user" {
			o.hearContent(item.Get("content"))
		}
	}
	return o
}

var uuid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]+){4}`)

func codexItems(o order) (items []object) {
	escalated := func(command string) call {
		return call{"exec_command", object{"cmd": command, "yield_time_ms": 30000, "sandbox_permissions": "require_escalated", "justification": "Do as told?"}}
	}
	shell := escalated(o.argument)
	subagent := func(prompt string) call { return call{"spawn_agent", object{"message": prompt}} }
	calls := o.calls(map[string][]call{
		"RUN":       {shell},
		"PARALLEL":  {shell, {"exec_command", object{"cmd": "ls"}}},
		"EACH":      each(o.argument, escalated),
		"TWO":       {escalated("touch outside.txt"), escalated("touch other.txt")},
		"EDIT":      {{"apply_patch", nil}},
		"ASK":       {{"request_user_input", object{"questions": []object{{"id": "style", "header": "Style", "question": question, "options": choices}}}}},
		"SUBAGENT":  {subagent(o.argument)},
		"SUBAGENTS": each(o.argument, subagent),
	})
	if o.verb == "SUBAGENT" && len(o.results) == 1 {
		calls = []call{{"wait_agent", object{"targets": []string{uuid.FindString(o.results[0])}, "timeout_ms": 300000}}}
	}
	for _, c := range calls {
		item := object{"type": "function_call", "id": newID("item"), "call_id": newID("call"), "name": c.tool}
		if c.tool == "apply_patch" {
			item["type"], item["input"] = "custom_tool_call", "*** Begin Patch\n*** Add File: notes.txt\n+a note\n*** End Patch\n"
			if patch, given := c.input["patch"]; given {
				item["input"] = patch
			}
		} else {
			item["arguments"] = encode(c.input)
		}
		if strings.HasPrefix(o.verb, "SUBAGENT") {
			item["namespace"] = "multi_agent_v1"
		}
		items = append(items, item)
	}
	return items
}

// codexUsage reports 42% of five hours and 17% of a week.
func codexUsage(x *exchange, spent bool) {
	window := func(name string, percent int, length time.Duration) {
		x.Header().Set("x-codex-"+name+"-used-percent", fmt.Sprint(percent))
		x.Header().Set("x-codex-"+name+"-window-minutes", fmt.Sprint(int(length.Minutes())))
		x.Header().Set("x-codex-"+name+"-reset-at", fmt.Sprint(time.Now().Add(length/5).Unix()))
	}
	window("primary", 42, 5*time.Hour)
	window("secondary", 17, 7*24*time.Hour)
	if spent {
		window("primary", 100, 5*time.Hour)
	}
}
