package hookconfig

import (
	"path/filepath"
	"slices"

	"agentlight/hookinstaller/internal/jsonedit"
	"agentlight/internal/paths"
)

// geminiHookName is shown while a hook runs, in place of its whole command.
const geminiHookName = "agentlight"

func gemini() Dialect {
	const variable = "GEMINI_CLI_HOME" // it stands for the home folder, not for .gemini
	config := func(e Env) string { return filepath.Join(e.folder(variable), ".gemini", "settings.json") }
	return Dialect{
		Name: "gemini", Programs: []string{"gemini"}, Variable: variable, Config: config,
		// ~/.gemini alone may be Antigravity's.
		Traces: func(e Env) []string { return []string{config(e)} },
		Format: hookFile{
			agent: "gemini", syntax: jsonedit.Syntax{Comments: true}, section: "hooks", windows: PowerShell,
			handler: func(command string, _ Shell) any {
				return handler{Type: "command", Name: geminiHookName, Command: command, Timeout: 5000} // milliseconds
			},
			group: plainGroup,
		},
		Next:    "Restart Gemini CLI. It runs hooks only in folders that you have trusted.",
		Inspect: inspectGemini,
	}
}

func inspectGemini(s Site) (h Health) {
	switches := settings(s.Data).Member("hooksConfig")
	if switches.Member("enabled").Raw == "false" {
		h.off("hooksConfig.enabled is false in "+paths.Short(s.Config), "remove that setting")
	}
	if slices.ContainsFunc(switches.Member("disabled").Children(), func(n jsonedit.Node) bool { return n.Str == geminiHookName }) {
		h.off("hooksConfig.disabled lists "+geminiHookName+" in "+paths.Short(s.Config), "take it off that list")
	}
	return h
}
