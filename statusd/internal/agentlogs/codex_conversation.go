package agentlogs

import (
	"github.com/tidwall/gjson"
)

func init() {
	conversations["codex"] = conversation{marks: []string{`"token_count"`}, take: func(line gjson.Result, l *conversationLog) {
		if info := line.Get("payload.info"); info.IsObject() {
			l.Used, l.Window = info.Get("last_token_usage.total_tokens").Int(), info.Get("model_context_window").Int()
		}
	}}
}
