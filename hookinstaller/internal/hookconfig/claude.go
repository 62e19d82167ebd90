package hookconfig

import (
	"path/filepath"

	"agentlight/hookinstaller/internal/jsonedit"
	"agentlight/internal/paths"
)

func claude() Dialect {
	const variable = "CLAUDE_CONFIG_DIR"
	folder := func(e Env) string { return e.folder(variable, ".claude") }
	return Dialect{
		Name: "claude", Programs: []string{"claude"}, Variable: variable,
		Config: func(e Env) string { return filepath.Join(folder(e), "settings.json") },
		Traces: func(e Env) []string { return []string{folder(e)} },
		Format: withStatusLine{hookFile{
			agent: "claude", syntax: jsonedit.Syntax{BOM: true}, section: "hooks",
			// Not the "args" form: it has no guard, and Cursor and Copilot, which
			// also read this file, run its bare path through a shell.
			windows: BashOrPowerShell,
			handler: func(command string, _ Shell) any {
				return handler{Type: "command", Command: command, Timeout: 5}
			},
			group: plainGroup,
		}},
		Next:    "Nothing more to do: running sessions pick the hooks up.",
		Inspect: inspectClaude,
	}
}

func inspectClaude(s Site) (h Health) {
	if settings(s.Data).Member("disableAllHooks").Bool() {
		h.off(`"disableAllHooks" is on in `+paths.Short(s.Config), "remove that setting")
	}
	managed := filepath.Join(map[string]string{
		"linux": "/etc/claude-code", "darwin": "/Library/Application Support/ClaudeCode", "windows": `C:\Program Files\ClaudeCode`,
	}[s.Env.OS], "managed-settings.json")
	policy := settingsAt(managed)
	if policy.Member("disableAllHooks").Bool() || policy.Member("allowManagedHooksOnly").Bool() {
		h.off("a policy in "+managed+" forbids users' hooks", "ask your administrator to allow them")
	}
	return h
}
