package agentlogs

import (
	"cmp"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
	"agentlight/statusd/internal/resolve"
)

func init() {
	conversations["copilot"] = conversation{
		path:  func(r hooks.Record) string { return below(copilotFolder(r.Home, r.Session), "events.jsonl") },
		marks: []string{`"session.usage_record"`, `"session.compaction_complete"`},
		take: func(line gjson.Result, l *conversationLog) {
			switch kind, usage := line.Get("type").Str, line.Get("data.usage"); {
			case line.Get("agentId").Exists():
			case kind == "session.compaction_complete":
				l.Used = 0
			case kind == "session.usage_record" && cmp.Or(usage.Get("interactionType").Str, "conversation-agent") == "conversation-agent":
				l.Context = resolve.Context{Model: usage.Get("model").Str, Used: usage.Get("inputTokens").Int(), Window: usage.Get("maxPromptTokens").Int()}
			}
		},
		said: func(line gjson.Result) (string, bool) {
			if kind := line.Get("type").Str; kind != "assistant.message" || line.Get("agentId").Exists() {
				return "", kind == "user.message" && !line.Get("agentId").Exists()
			}
			return line.Get("data.content").Str, true
		},
	}
}
