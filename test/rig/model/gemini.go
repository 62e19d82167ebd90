package model

import (
	"net/http"
	"strings"
)

// gemini answers Gemini CLI.
func gemini(x *exchange) {
	switch _, method, _ := strings.Cut(x.request.URL.Path, ":"); method {
	case "countTokens":
		x.json(http.StatusOK, object{"totalTokens": 50})
		return
	case "generateContent": // an errand; some want JSON, and the rest take any text
		x.json(http.StatusOK, geminiChunk(true, object{"text": "{}"}))
		return
	}
	o := x.obey(geminiOrder(x))
	if status := o.failure(); status != 0 {
		problem := object{"code": status, "status": "INTERNAL", "message": "Failing as told"}
		if status == http.StatusTooManyRequests {
			// Only a daily quota is final; any other is retried.
			problem["status"], problem["details"] = "RESOURCE_EXHAUSTED", []object{{
				"@type":      "type.googleapis.com/google.rpc.QuotaFailure",
				"violations": []object{{"quotaId": "RequestsPerDay"}},
			}}
		}
		if o.verb == "THROTTLE" {
			problem["details"] = []object{{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "0.2s"}}
		}
		x.json(status, object{"error": problem})
		return
	}
	var parts []object
	for _, c := range geminiCalls(x, o) {
		parts = append(parts, object{"functionCall": object{"name": c.tool, "args": c.input}})
	}
	if len(parts) == 0 || o.verb == "HOLD" { // a subagent holds before its last call
		x.speak(o, func(piece string) { x.event("", encode(geminiChunk(false, object{"text": piece}))) })
	}
	if len(parts) == 0 {
		parts = []object{{"text": "\n"}}
	}
	x.event("", encode(geminiChunk(true, parts...)))
}

func geminiOrder(x *exchange) (o order) {
	for _, part := range x.body.Get(`contents.#(role=="user")#.parts|@flatten`).Array() {
		if result := part.Get("functionResponse"); result.Exists() {
			o.results = append(o.results, result.Raw)
		} else {
			o.hearContent(part)
		}
	}
	return o
}

func geminiCalls(x *exchange, o order) []call {
	shell := call{"run_shell_command", object{"command": o.argument}}
	subagent := func(prompt string) call {
		return call{"invoke_agent", object{"agent_name": "generalist", "prompt": prompt}}
	}
	calls := o.calls(map[string][]call{
		"RUN":       {shell},
		"PARALLEL":  {{"list_directory", object{"dir_path": "."}}, shell},
		"EACH":      each(o.argument, func(command string) call { return call{shell.tool, object{"command": command}} }),
		"EDIT":      {{"write_file", object{"file_path": "notes.txt", "content": "a note\n"}}},
		"ASK":       {{"ask_user", object{"questions": []object{{"type": "choice", "header": "Style", "question": question, "options": choices}}}}},
		"SUBAGENT":  {subagent(o.argument)},
		"SUBAGENTS": each(o.argument, subagent),
	})
	// A subagent has this tool, and ends only by calling it.
	if len(calls) == 0 && strings.Contains(x.body.Get("tools").Raw, `"complete_task"`) {
		return []call{{"complete_task", object{"result": object{"response": Finished}}}}
	}
	return calls
}

func geminiChunk(last bool, parts ...object) object {
	candidate := object{"index": 0, "content": object{"role": "model", "parts": parts}}
	chunk := object{"candidates": []object{candidate}}
	if last {
		candidate["finishReason"] = "STOP"
		chunk["usageMetadata"] = object{"promptTokenCount": 50, "candidatesTokenCount": 5, "totalTokenCount": 55}
	}
	return chunk
}
