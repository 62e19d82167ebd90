package model

import (
	"fmt"
	"net/http"
	"strings"
	"time"
)

// anthropic answers Claude Code over the Messages API.
func anthropic(x *exchange) {
	if strings.HasSuffix(x.request.URL.Path, "count_tokens") {
		x.json(http.StatusOK, object{"input_tokens": 50})
		return
	}
	o := x.obey(anthropicOrder(x))
	anthropicUsage(x, o.failure() == http.StatusTooManyRequests)
	if status := o.failure(); status != 0 {
		kind := map[int]string{400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}[status]
		if kind == "" {
			kind = "api_error"
		}
		x.json(status, object{"type": "error", "error": object{"type": kind, "message": "Failing as told"}})
		return
	}
	message := object{
		"type": "message", "id": newID("msg"), "role": "assistant", "model": x.body.Get("model").Str,
		"content": []object{}, "usage": object{"input_tokens": 50, "output_tokens": 1},
	}
	if !x.body.Get("stream").Bool() {
		message["content"], message["stop_reason"] = []object{{"type": "text", "text": Finished}}, "end_turn"
		x.json(http.StatusOK, message)
		return
	}

	x.typedEvent("message_start", object{"message": message})
	calls, reason := claudeCalls(o), "tool_use"
	for i, c := range calls {
		x.typedEvent("content_block_start", object{"index": i, "content_block": object{"type": "tool_use", "id": newID("toolu"), "name": c.tool, "input": object{}}})
		x.typedEvent("content_block_delta", object{"index": i, "delta": object{"type": "input_json_delta", "partial_json": encode(c.input)}})
		x.typedEvent("content_block_stop", object{"index": i})
	}
	if len(calls) == 0 {
		reason = "end_turn"
		x.typedEvent("content_block_start", object{"index": 0, "content_block": object{"type": "text", "text": ""}})
		x.speak(o, func(piece string) {
			x.typedEvent("content_block_delta", object{"index": 0, "delta": object{"type": "text_delta", "text": piece}})
		})
		x.typedEvent("content_block_stop", object{"index": 0})
	}
	x.typedEvent("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": 5}})
	x.typedEvent("message_stop", object{})
}

func anthropicOrder(x *exchange) (o order) {
	if x.body.Get("output_config.format.schema.properties.impossible").Exists() { // is the goal met?
		return order{verb: "SAY", argument: encode(object{"ok": false, "reason": "More is left.", "failing": "All of it.", "parts": []object{}})}
	}
	if x.body.Get("tools.#").Int() == 0 { // an errand, such as naming the session
		return o
	}
	for _, message := range x.body.Get(`messages.#(role=="user")#.content`).Array() {
		for _, part := range message.Array() {
			if part.Get("type").Str == "tool_result" {
				o.results = append(o.results, part.Raw)
			} else {
				o.hearContent(part)
			}
		}
	}
	return o
}

func claudeCalls(o order) []call {
	shell := call{"Bash", object{"command": o.argument, "description": "Do as told"}}
	subagent := func(prompt string) call {
		return call{"Agent", object{"subagent_type": "general-purpose", "description": "Do as told", "prompt": prompt}}
	}
	return o.calls(map[string][]call{
		"RUN":  {shell},
		"EACH": each(o.argument, func(command string) call { return call{shell.tool, object{"command": command}} }),
		// Claude Code overlaps only calls that write nothing, so a read outside the project asks in the command's place.
		"PARALLEL":  {{"Read", object{"file_path": "../outside.txt"}}, {"Bash", object{"command": "sleep 1"}}},
		"TWO":       {{"Read", object{"file_path": "../outside.txt"}}, {"Read", object{"file_path": "../other.txt"}}},
		"EDIT":      {{"Write", object{"file_path": "notes.txt", "content": "a note\n"}}},
		"ASK":       {{"AskUserQuestion", object{"questions": []object{{"header": "Style", "question": question, "options": choices, "multiSelect": false}}}}},
		"SUBAGENT":  {subagent(o.argument)},
		"SUBAGENTS": each(o.argument, subagent),
	})
}

// anthropicUsage reports plan usage to a subscriber: 42% of five hours and 17% of a week.
func anthropicUsage(x *exchange, spent bool) {
	if x.request.Header.Get("Authorization") == "" {
		return
	}
	soon, later := time.Now().Add(time.Hour).Unix(), time.Now().Add(48*time.Hour).Unix()
	headers := object{
		"status": "allowed", "representative-claim": "five_hour", "reset": soon,
		"5h-utilization": 0.42, "5h-reset": soon, "7d-utilization": 0.17, "7d-reset": later,
	}
	if spent {
		headers["status"], headers["5h-utilization"] = "rejected", 1
	}
	for name, value := range headers {
		x.Header().Set("anthropic-ratelimit-unified-"+name, fmt.Sprint(value))
	}
}
