package hookconfig

import (
	"strings"

	"agentlight/hookinstaller/internal/jsonedit"
)

func antigravity() Dialect {
	return Dialect{
		Name: "antigravity", Programs: []string{"agy", "antigravity"},
		Config: func(e Env) string { return e.home(".gemini", "config", "hooks.json") },
		// ~/.gemini alone may be Gemini CLI's.
		Traces: func(e Env) []string {
			return []string{e.home(".gemini", "antigravity"), e.home(".gemini", "antigravity-cli"), e.home(".gemini", "antigravity-ide")}
		},
		Format: hookFile{
			// The top-level keys are the names of sets of hooks.
			agent: "antigravity", syntax: jsonedit.Syntax{BOM: true}, section: "agentlight", windows: Cmd,
			handler: func(command string, _ Shell) any {
				return handler{Type: "command", Command: command, Timeout: 5}
			},
			// Only tool events take groups; the wrong shape voids the whole file.
			group: func(event string, handler any) any {
				if strings.HasSuffix(event, "ToolUse") {
					return group{Matcher: "*", Hooks: []any{handler}}
				}
				return handler
			},
		},
		Next: "Restart Antigravity; in agy, /hooks lists what was loaded.",
	}
}
