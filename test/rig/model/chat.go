package model

import (
	"net/http"
	"regexp"
	"strings"
)

// grokPlanFile finds where a subagent is to write the plan without which Grok pursues no goal.
var grokPlanFile = regexp.MustCompile("tool to write Markdown to `(.+?)`")

// chat answers over the Chat Completions API. The agents' tools differ, so each
// has a base address of its own.
func chat(x *exchange) {
	o := chatOrder(x)
	plan := grokPlanFile.FindStringSubmatch(x.body.Get("messages").Raw)
	if plan != nil {
		o.verb, o.argument = "SAY", "Done"
	} else {
		o = x.obey(o)
	}
	if status := o.failure(); status != 0 {
		problem := object{"type": "server_error", "code": "server_error", "message": "Failing as told"}
		switch status {
		case http.StatusTooManyRequests:
			problem = object{"type": "rate_limit_exceeded", "code": "rate_limit_exceeded", "message": "Usage limit reached"}
		case http.StatusBadRequest:
			problem["type"], problem["code"] = "invalid_request_error", "invalid_request_error"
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

	agent := strings.Split(x.request.URL.Path, "/")[1]
	if x.holds && agent == "opencode" && x.body.Get("messages|@reverse|0.role").Str != "tool" {
		o = order{verb: "RUN", argument: "echo progress"} // Kilo pauses a goal after a turn with no call
	}
	tools := chatTools(agent, o.argument)
	tools["SUBAGENTS"] = each(o.argument, func(prompt string) call {
		subagent := chatTools(agent, prompt)["SUBAGENT"][0]
		if agent == "qwen" { // in the background it would ask nobody
			subagent.input["run_in_background"] = false
		}
		return subagent
	})
	if plan != nil {
		tools["SAY"] = []call{{"write", object{"file_path": plan[1], "content": "# Plan\n\n## Acceptance criteria\n\n1. It is tidy.\n"}}}
	}
	calls, finish := o.calls(tools), "tool_calls"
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
	tokens := 100 * x.body.Get("messages.#").Int() // it grows with the conversation
	x.event("", encode(object{"id": id, "object": "chat.completion.chunk", "created": 1, "model": "fake", "choices": []object{},
		"usage": object{"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}}))
	x.event("", "[DONE]")
}

func chatOrder(x *exchange) (o order) {
	if x.body.Get("response_format.json_schema.schema.properties.blocker_key").Exists() { // is Grok's goal met?
		return order{verb: "SAY", argument: encode(object{"decision": "continue", "evidence": "More is left.", "next_step": "Go on.", "blocker_key": ""})}
	}
	if x.body.Get("tools.#").Int() == 0 { // an errand, such as naming the session
		return order{verb: "SAY", argument: "A test"}
	}
	for _, message := range x.body.Get("messages").Array() {
		switch message.Get("role").Str {
		case "tool":
			o.results = append(o.results, message.Get("content").String())
		case "assistant":
			if o.verb == "HOLD" { // oh-my-pi asks a subagent again if it ends without a call
				o = order{}
			}
		case "user":
			o.hearContent(message.Get("content"))
		}
	}
	return o
}

// chatTools spells each verb in an agent's own tools.
func chatTools(agent, argument string) map[string][]call {
	const errand = "Do as told"
	shell := func(command string) call { return call{"bash", object{"command": command, "description": errand}} }
	questions := object{"questions": []object{{"header": "Style", "question": question, "options": choices}}}
	var edit, ask, subagent call
	switch agent {
	case "copilot":
		form := object{"properties": object{"style": object{"type": "string", "enum": []string{"Tabs", "Spaces"}}}}
		edit = call{"create", object{"path": "notes.txt", "file_text": "a note\n"}}
		ask = call{"ask_user", object{"message": question, "requestedSchema": form}}
		subagent = call{"task", object{"agent_type": "general-purpose", "name": "helper", "mode": "sync", "description": errand, "prompt": argument}}
	case "opencode":
		edit, ask = call{"write", object{"filePath": "notes.txt", "content": "a note\n"}}, call{"question", questions}
		subagent = call{"task", object{"subagent_type": "general", "description": errand, "prompt": argument}}
	case "qwen":
		shell = func(command string) call {
			return call{"run_shell_command", object{"command": command, "is_background": false}}
		}
		ask = call{"ask_user_question", questions}
		subagent = call{"agent", object{"subagent_type": "general-purpose", "description": errand, "prompt": argument}}
	case "kimi":
		shell = func(command string) call { return call{"Bash", object{"command": command}} }
		ask, subagent = call{"AskUserQuestion", questions}, call{"Agent", object{"description": errand, "prompt": argument}}
	case "cline":
		shell = func(command string) call { return call{"run_commands", object{"commands": []string{command}}} }
		ask = call{"ask_question", object{"question": question, "options": []string{"Tabs", "Spaces"}}}
		subagent = call{"spawn_agent", object{"systemPrompt": errand, "task": argument}}
	case "vscode":
		shell = func(command string) call {
			return call{"run_in_terminal", object{"command": command, "explanation": errand, "goal": "Test", "mode": "sync"}}
		}
		ask, subagent = call{"vscode_askQuestions", questions}, call{"runSubagent", object{"description": errand, "prompt": argument}}
	case "pi":
		shell = func(command string) call { return call{"bash", object{"command": command}} }
	case "omp":
		shell = func(command string) call { return call{"bash", object{"command": command}} }
		edit = call{"write", object{"path": "notes.txt", "content": "a note\n"}}
		ask = call{"ask", object{"questions": []object{{"id": "style", "question": question, "options": choices}}}}
		subagent = call{"task", object{"context": errand, "tasks": []object{{"agent": "task", "task": argument}}}}
	case "grok":
		shell = func(command string) call {
			return call{"run_terminal_command", object{"command": command, "description": errand}}
		}
		edit, ask = call{"write", object{"file_path": "notes.txt", "content": "a note\n"}}, call{"ask_user_question", questions}
		subagent = call{"spawn_subagent", object{"description": errand, "prompt": argument, "background": true}}
	}
	return map[string][]call{
		"RUN": {shell(argument)}, "PARALLEL": {shell(argument), shell("echo free")}, "EDIT": {edit}, "ASK": {ask}, "SUBAGENT": {subagent},
		"EACH": each(argument, shell),
	}
}
