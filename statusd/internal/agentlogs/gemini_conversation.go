package agentlogs

import (
	"strings"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
)

func init() {
	conversations["gemini"] = conversation{
		marks: []string{`"tokens"`},
		take: func(line gjson.Result, l *conversationLog) {
			if used := line.Get("tokens.input"); line.Get("type").Str == "gemini" && used.Exists() {
				l.Model, l.Used = line.Get("model").Str, used.Int()
			}
		},
		window: func(_ hooks.Record, model string) int64 {
			if strings.HasPrefix(model, "gemini-") {
				return 1 << 20
			}
			return 0
		},
	}
}
