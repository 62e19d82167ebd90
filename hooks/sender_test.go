package hooks

import (
	"maps"
	"slices"
	"testing"

	"agentlight/internal/status"
)

func TestASharedEntryNamesAnAgentOnlyOnEvidence(t *testing.T) {
	const (
		stamped = `{"hook_event_name":"UserPromptSubmit","session_id":"s","timestamp":"2026-12-01T09:30:00Z"}`
		ofGrok  = `{"hook_event_name":"UserPromptSubmit","hookEventName":"user_prompt_submit","session_id":"s","sessionId":"s",` +
			`"workspaceRoot":"/api/","timestamp":"2026-12-01T09:30:00Z"}`
		ofClaude = `{"hook_event_name":"UserPromptSubmit","session_id":"s"}`
	)
	type env = map[string]string
	for name, c := range map[string]struct {
		entry, payload string
		env            env
		want           string
	}{
		"Grok":                           {"claude", ofGrok, env{"GROK_HOOK_EVENT": "x"}, "grok"},
		"Grok through Cursor's entry":    {"cursor", ofGrok, env{"GROK_HOOK_EVENT": "x"}, "grok"},
		"Grok without arguments":         {"", ofGrok, env{"GROK_HOOK_EVENT": "x"}, "grok"},
		"Grok below Copilot":             {"claude", ofGrok, env{"GROK_HOOK_EVENT": "x", "COPILOT_CLI": "1"}, "grok"},
		"Copilot":                        {"claude", stamped, env{"COPILOT_CLI": "1"}, "copilot"},
		"Copilot below Claude Code":      {"claude", stamped, env{"COPILOT_CLI": "1", "CLAUDE_CODE_SESSION_ID": "other"}, "copilot"},
		"Claude Code below both":         {"claude", ofClaude, env{"GROK_HOOK_EVENT": "x", "COPILOT_CLI": "1"}, "claude"},
		"Claude Code with a time":        {"claude", stamped, env{"COPILOT_CLI": "1", "CLAUDE_CODE_SESSION_ID": "s"}, "claude"},
		"a stranger with a time":         {"claude", stamped, nil, ""},
		"Cursor, which sends no payload": {"claude", "", env{"CURSOR_PROJECT_DIR": "/api"}, ""},
	} {
		b := newBench(t)
		maps.Copy(b.env, c.env)
		b.send(c.entry, "UserPromptSubmit", c.payload)
		var want []string
		if c.want != "" {
			want = []string{status.ID(c.want, "s")}
		}
		if !slices.Equal(b.ids(), want) {
			t.Errorf("%s: got the rows %v, want %v", name, b.ids(), want)
		}
	}
}

func TestGroksSubagentAsksOnItsParentsRow(t *testing.T) {
	b := newBench(t)
	b.send("grok", "UserPromptSubmit", `{"sessionId":"s"}`)
	b.send("grok", "SubagentStart", `{"sessionId":"s","subagentId":"sub","subagentType":"general"}`)
	b.send("grok", "Stop", `{"sessionId":"s","reason":"end_turn"}`)
	b.send("grok", "PreToolUse", `{"sessionId":"sub","subagentType":"general","toolName":"write","toolUseId":"c"}`)
	for range 2 { // its own entry and Claude Code's
		b.send("grok", "Notification", `{"sessionId":"s","notificationType":"permission_prompt","timestamp":"t"}`)
	}
	if r := b.record("grok", "s"); len(r.Requests) != 1 || r.Requests[0].Actor != "sub" || r.Requests[0].Tool != "write" || r.Turn.Open() {
		t.Errorf("got %+v", r)
	}
	b.send("grok", "SessionEnd", `{"sessionId":"sub","subagentType":"general"}`)
	if r := b.record("grok", "s"); len(b.ids()) != 1 || r.Ended || len(r.Requests)+len(r.Subagents) > 0 {
		t.Errorf("got %v, %+v", b.ids(), r)
	}
}
