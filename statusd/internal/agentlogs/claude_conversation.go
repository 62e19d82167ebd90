package agentlogs

import (
	"github.com/tidwall/gjson"
)

func init() {
	conversations["claude"] = conversation{marks: []string{`"usage"`, "compact_boundary"}, take: func(line gjson.Result, l *conversationLog) {
		message := line.Get("message")
		switch usage, model := message.Get("usage"), message.Get("model").Str; {
		case line.Get("isSidechain").Bool():
		case line.Get("subtype").Str == "compact_boundary":
			l.Used = 0
		case usage.Exists() && model != "" && model != "<synthetic>": // that one stands for an API error
			l.Model, l.Used = model, sum(usage, "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
		}
	}}
}
