package hooks

import (
	"cmp"
	"strings"
)

func init() {
	extrasByAgent["cursor"] = extras{
		sent: func(p payload, _ Invocation) bool { return p.get("cursor_version").Exists() },
		refine: func(e *event, p payload, in Invocation) {
			if p.id("conversation_id") == "" {
				e.session = cmp.Or(salvageID(in.Payload, "conversation_id"), e.session)
			}
		},
	}
}

// salvageID finds an id in JSON that a Windows code page has garbled.
func salvageID(data, key string) string {
	_, rest, _ := strings.Cut(data, `"`+key+`"`)
	rest, quoted := strings.CutPrefix(strings.TrimLeft(rest, ": \t"), `"`)
	id, _, closed := strings.Cut(rest, `"`)
	if !quoted || !closed {
		return ""
	}
	return asID(id)
}
