package agentlogs

import (
	"strings"

	"github.com/tidwall/gjson"
)

func init() {
	conversations["qwen"] = conversation{marks: []string{`"custom_title"`}, take: func(line gjson.Result, l *conversationLog) {
		if title := line.Get("systemPayload"); line.Get("subtype").Str == "custom_title" && title.Get("titleSource").Str == "manual" {
			l.name = strings.Clone(title.Get("customTitle").Str)
		}
	}}
}
