package hookconfig

import (
	"path/filepath"

	"agentlight/internal/paths"
)

// copilot serves the CLI and both engines of VS Code, which read the same file.
func copilot() Dialect {
	const variable = "COPILOT_HOME"
	folder := func(e Env) string { return e.folder(variable, ".copilot") }
	return Dialect{
		Name: "copilot", Programs: []string{"copilot"}, Variable: variable,
		Config: func(e Env) string { return filepath.Join(folder(e), "hooks", "agentlight.json") },
		Traces: func(e Env) []string {
			traces := []string{folder(e)}
			for _, code := range []string{
				filepath.Join(e.folder("XDG_CONFIG_HOME", ".config"), "Code"),
				filepath.Join(e.folder("APPDATA", "AppData", "Roaming"), "Code"),
				e.home("Library", "Application Support", "Code"),
				e.home(".vscode-server", "data"),
			} {
				traces = append(traces, filepath.Join(code, "User", "globalStorage", "github.copilot-chat"))
			}
			return traces
		},
		Format: hookFile{
			agent: "copilot", section: "hooks", windows: PowerShell,
			versioned: true, own: true, handler: copilotHandler,
		},
		Next: "Restart Copilot CLI, or type /new in it; in VS Code, start a new chat.",
		Inspect: func(s Site) (h Health) {
			home := filepath.Dir(filepath.Dir(s.Config))
			for _, path := range []string{s.Config, filepath.Join(home, "settings.json"), filepath.Join(home, "config.json")} {
				if settingsAt(path).Member("disableAllHooks").Bool() {
					h.off(`"disableAllHooks" is on in `+paths.Short(path), "remove that setting")
				}
			}
			return h
		},
	}
}

// copilotHandler names one shell only: the other one's path would be wrong.
func copilotHandler(command string, shell Shell) any {
	h := struct {
		Type       string `json:"type"`
		Bash       string `json:"bash,omitempty"`
		PowerShell string `json:"powershell,omitempty"`
		TimeoutSec int    `json:"timeoutSec"`
	}{Type: "command", Bash: command, TimeoutSec: 5}
	if shell != Posix {
		h.Bash, h.PowerShell = "", command
	}
	return h
}
