package hookconfig

import (
	"strings"

	"agentlight/hookinstaller/internal/jsonedit"
	"agentlight/internal/paths"
)

func cursor() Dialect {
	return Dialect{
		Name: "cursor", Programs: []string{"cursor-agent", "cursor"},
		// CURSOR_CONFIG_DIR moves the CLI's settings, but not its hooks.
		Config: func(e Env) string { return e.home(".cursor", "hooks.json") },
		Traces: func(e Env) []string { return []string{e.home(".cursor")} },
		Format: hookFile{
			agent: "cursor", syntax: jsonedit.Syntax{BOM: true, Comments: true}, section: "hooks",
			windows: PowerShellPipe, versioned: true,
			handler: func(command string, _ Shell) any { return handler{Command: command, Timeout: 5} },
		},
		Next: "The editor reloads its hooks by itself; restart any cursor-agent that is running.",
		Inspect: func(s Site) (h Health) {
			// Comments are blank in Raw, so any // left is inside a string.
			if strings.Contains(settings(s.Data).Raw, "//") {
				h.Problems = []Problem{{
					What: "a string in " + paths.Short(s.Config) + " holds //, which is reported to make cursor-agent ignore the whole file",
					Fix:  `write it as \/\/`,
				}}
			}
			return h
		},
	}
}
