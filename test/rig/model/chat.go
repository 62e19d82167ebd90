package model

import (
	"net/http"
	"strings"
)

// chat answers Copilot CLI and opencode over the Chat Completions API. Their
// tools differ, so each has a base address of its own.
func chat(x *exchange) {
	o := chatOrder(x)
	if status := o.failure(); status != 0 {
		problem := object{"type": "server_error", "code": "server_error", "message": "Failing as told"}
		if status == http.StatusTooManyRequests {
			problem = object{"type": "rate_limit_exceeded", "code": "rate_limit_exceeded", "message": "Usage limit reached"}
		}
		x.Header().Set("Retry-After", "1")
		x.json(status, object{"error": problem})
		return
	}
	id := newID("chat")
	reply := func(kind string, choice object) object {
		choice["index"] = 0
		return object{"id": id, "object": kind, "created": 1, "model": "fake", "choices": []object{choice}}
	}
	if !x.body.Get("stream").Bool() {
		x.json(http.StatusOK, reply("chat.completion", object{"finish_reason": "stop", "message": object{"role": "assistant", "content": Finished}}))
		return
	}
	send := func(delta object, finish any) {
		x.event("", encode(reply("chat.completion.chunk", object{"delta": delta, "finish_reason": finish})))
	}

	calls, finish := copilotCalls(o), "tool_calls"
	if strings.HasPrefix(x.request.URL.Path, "/opencode/") {
		calls = opencodeCalls(o)
	}
	send(object{"role": "assistant"}, nil)
	for i, c := range calls {
		function := object{"name": c.tool, "arguments": encode(c.input)}
		send(object{"tool_calls": []object{{"index": i, "id": newID("call"), "type": "function", "function": function}}}, nil)
	}
	if len(calls) == 0 {
		finish = "stop"
		x.speak(o, func(piece string) { send(object{"content": piece}, nil) })
	}
	send(object{}, finish)
	x.event("", "[DONE]")
}

func chatOrder(x *exchange) (o order) {
	if x.body.Get("tools.#").Int() == 0 { // an errand, such as naming the session
		return order{verb: "SAY", argument: "A test"}
	}
	for _, message := range x.body.Get("messages").Array() {
		switch message.Get("role").Str {
		case "tool":
			o.results = append(o.results, message.Get("content").String())
		case "user":
			o.hearContent(message.Get("content"))
		}
	}
	return o
}

func bash(command string) call {
	return call{"bash", object{"command": command, "description": "Do as told"}}
}

func copilotCalls(o order) []call {
	form := object{"properties": object{"style": object{"type": "string", "enum": []string{"Tabs", "Spaces"}}}}
	return o.calls(map[string][]call{
		"RUN":      {bash(o.argument)},
		"PARALLEL": {bash(o.argument), bash("echo free")},
		"EDIT":     {{"create", object{"path": "notes.txt", "file_text": "a note\n"}}},
		"ASK":      {{"ask_user", object{"message": question, "requestedSchema": form}}},
		"SUBAGENT": {{"task", object{"agent_type": "general-purpose", "name": "helper", "mode": "sync", "description": "Do as told", "prompt": o.argument}}},
	})
}

func opencodeCalls(o order) []call {
	return o.calls(map[string][]call{
		"RUN":      {bash(o.argument)},
		"PARALLEL": {bash(o.argument), bash("echo free")},
		"EDIT":     {{"write", object{"filePath": "notes.txt", "content": "a note\n"}}},
		"ASK":      {{"question", object{"questions": []object{{"header": "Style", "question": question, "options": choices}}}}},
		"SUBAGENT": {{"task", object{"subagent_type": "general", "description": "Do as told", "prompt": o.argument}}},
	})
}
