// Package editors knows the editors that agents run in: their names, their folders,
// and what agentlight's companion extension says of their windows.
package editors

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"agentlight/internal/subprocess"
)

// App is an editor. Only VS Code and its forks have more than a title and processes.
type App struct {
	Title     string   `json:"title"`
	Processes []string `json:"processes"` // in lower case; on macOS, helpers add " Helper…"
	Command   string   `json:"command"`
	Data      string   `json:"data"`   // its folder among the user's settings
	Scheme    string   `json:"scheme"` // of the links that it opens
	Bundle    string   `json:"bundle"`
	MacName   string   `json:"mac_name"` // in /Applications
}

//go:embed editors.json
var table []byte

// All lists the editors.
var All = sync.OnceValue(func() (apps []App) {
	_ = json.Unmarshal(table, &apps) // embedded
	return apps
})

// Named returns the editor that a process of this name belongs to, or nil.
func Named(process string) *App {
	// The kernel cuts names short, even within "Helper".
	process, _, _ = strings.Cut(strings.ToLower(process), " h")
	for i, app := range All() {
		if slices.Contains(app.Processes, strings.TrimSpace(process)) {
			return &All()[i]
		}
	}
	return nil
}

// ChatHost is what a link to a chat must know of the editor or app that shows it.
type ChatHost struct {
	Scheme   string   // of an editor's links
	Folder   string   // the editor's open folder that holds the project, if one does
	Programs []string // the names of the processes above the agent's, in lower case
}

// DataRoot is the folder that holds each editor's Data.
func DataRoot(home string, getenv func(string) string) string {
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Application Support")
	case "windows":
		return cmp.Or(getenv("APPDATA"), filepath.Join(home, "AppData", "Roaming"))
	}
	return cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
}

// Program is a run of the editor's command line, which macOS does not put on PATH.
func (a App) Program(args ...string) subprocess.Program {
	p := subprocess.Program{Name: a.Command, Args: args}
	if a.MacName != "" {
		p.Dirs = []string{filepath.Join("/Applications", a.MacName+".app", "Contents", "Resources", "app", "bin")}
	}
	return p
}
