package hooks

import (
	"slices"
	"strings"
	"time"

	"agentlight/internal/status"
)

func init() {
	extrasByAgent["claude"] = extras{refine: refineClaude, locate: locateClaude, reply: replyClaude}
}

func refineClaude(e *event, p payload, in Invocation) {
	switch {
	case e.outcome == status.Done:
		e.running = runningSubagents(p.get("background_tasks"))
	case e.kind == batchEnd:
		e.batch = claudeBatch(p.get("tool_calls"))
	case e.kind == quotas:
		e.quotas = claudeQuotas(p)
	case (e.kind == ask || e.kind == reminder || e.kind == notice) && claudeIsHeadless(in):
		e.kind = ignored // the event fires although nobody is asked
	}
}

func locateClaude(r *Record, e event, in Invocation) bool {
	r.attach(e.runner.ID, in)
	r.Headless = claudeIsHeadless(in)
	return true
}

// claudeIsHeadless leaves out a background job: it is unattended too, but its
// dialogs wait for whoever attaches. It also leaves out a run whose dialogs an editor shows.
func claudeIsHeadless(in Invocation) bool {
	isJob := in.Getenv("CLAUDE_JOB_DIR") != "" && in.Getenv("CLAUDE_CODE_ENTRYPOINT") == "cli"
	return in.Getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0" && !isJob && !ClaudeAsksItsClient(in.Processes.Args(in.caller("CLAUDE_PID").PID))
}

// ClaudeAsksItsClient is true for a command line with which Claude Code sends its requests
// to the program that started it, as it does under the Agent Client Protocol.
func ClaudeAsksItsClient(args []string) bool {
	const flag = "--permission-prompt-tool"
	i := slices.Index(args, flag)
	return i >= 0 && i+1 < len(args) && args[i+1] == "stdio" || slices.Contains(args, flag+"=stdio")
}

// replyClaude lets the hook wait only for the main agent in Claude Code's own terminal
// UI. A subagent's dialog would not appear until the hook ends, and no other host was seen to keep its own.
func replyClaude(e event, p payload, in Invocation) *reply {
	if e.actor != "" || in.Getenv("CLAUDE_CODE_ENTRYPOINT") != "cli" || in.Getenv("CLAUDE_CODE_SESSION_ATTENDED") != "1" ||
		in.Getenv("CLAUDE_CODE_SESSION_ID") != e.session {
		return nil
	}
	return &reply{words: func(answer string) string {
		decision := claudeDecision(e, p.get("tool_input"), answer)
		if decision == "" {
			return ""
		}
		return asASCII(`{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":`+decision+"}}") + "\n"
	}}
}

func claudeDecision(e event, input jsonValue, line string) string {
	answer, rest, _ := strings.Cut(line, " ")
	argument, whole := parseJSON(rest)
	allow, offers := `{"behavior":"allow"`, e.content.offers
	if e.tool == "ExitPlanMode" { // a plan ignores a bare allow, and has no suggestions
		allow, offers = allow+`,"updatedInput":`+string(input), `[{"type":"setMode","mode":"acceptEdits"}]`
	}
	switch permission := e.asks == status.Permission; {
	case permission && line == status.Allow:
		return allow + "}"
	case permission && line == status.AllowSession && offers.First() != "":
		return allow + `,"updatedPermissions":` + forThisSession(offers) + "}"
	case permission && line == status.Deny:
		return `{"behavior":"deny","message":"The user denied this request."}`
	case permission && answer == status.Deny && whole && argument.Text() != "":
		return `{"behavior":"deny","message":` + string(argument) + "}"
	case e.asks == status.Question && answer == status.Choose && whole:
		if answers := claudeAnswers(input, argument); answers != "" { // its question tool takes them as part of its input
			return allow + `,"updatedInput":` + strings.TrimSuffix(string(input), "}") + `,"answers":` + answers + "}}"
		}
	}
	return ""
}

// forThisSession rewrites Claude Code's suggestions so that none of them reaches a settings file.
func forThisSession(suggestions jsonValue) string {
	var updates []string
	for suggestion := range suggestions.Elements() {
		update := []byte(`{"destination":"session"`)
		for name, value := range suggestion.Fields() {
			if name != "destination" {
				update = append(append(appendQuoted(append(update, ','), name), ':'), value...)
			}
		}
		updates = append(updates, string(update)+"}")
	}
	return "[" + strings.Join(updates, ",") + "]"
}

// claudeAnswers keys the choices by their questions' text. It is empty unless each question has one.
func claudeAnswers(input, choices jsonValue) string {
	questions, chosen := slices.Collect(input.Get("questions").Elements()), slices.Collect(choices.Elements())
	if len(questions) == 0 || len(questions) != len(chosen) {
		return ""
	}
	members := make([]string, len(questions))
	for i, question := range questions {
		text, labels := question.Get("question"), chosen[i]
		if text.Text() == "" || labels.First().Text() == "" {
			return ""
		} else if len(labels.Texts()) == 1 {
			labels = labels.First()
		}
		members[i] = string(text) + ":" + string(labels)
	}
	return "{" + strings.Join(members, ",") + "}"
}

// runningSubagents leaves out background commands: a server may run all day. It is nil while there is a
// teammate, which is listed as running even at rest, and under another id than that of its own events.
func runningSubagents(tasks jsonValue) []string {
	if !tasks.IsArray() {
		return nil
	}
	running := []string{}
	for task := range tasks.Elements() {
		t := fields(task)
		if t.text("type") == "teammate" {
			return nil
		}
		if state := t.text("status"); t.text("type") == "subagent" && t.id("id") != "" &&
			(state == "" || state == "running" || state == "pending") {
			running = append(running, t.id("id"))
		}
	}
	return running
}

// claudeBatch is empty if the list was cut off, and the batch's end then stands for all calls.
func claudeBatch(calls jsonValue) (batch []namedCall) {
	if _, whole := parseJSON(string(calls)); !whole {
		return nil
	}
	for value := range calls.Elements() {
		if call := fields(value); call.id("tool_use_id") != "" {
			batch = append(batch, namedCall{call.id("tool_use_id"), call.id("tool_name"), fingerprint(call.get("tool_input"))})
		}
	}
	return batch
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
