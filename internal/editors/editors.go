// Package editors knows VS Code and its forks: their names, their folders, and
// what agentlight's companion extension says of their windows.
package editors

import (
	"path/filepath"
	"slices"
	"strings"

	"agentlight/internal/subprocess"
)

// App is VS Code or one of its forks.
type App struct {
	Title     string
	Processes []string // in lower case; on macOS, helpers add " Helper…"
	Command   string
	Data      string // its folder among the user's settings
	Scheme    string // of the links that it opens
	// Bundle and MacName are its id and its name in /Applications on macOS.
	Bundle, MacName string
}

// All lists the editors.
var All = []App{
	{"VS Code", []string{"code"}, "code", "Code", "vscode", "com.microsoft.VSCode", "Visual Studio Code"},
	{"VS Code Insiders", []string{"code-insiders", "code - insiders"}, "code-insiders", "Code - Insiders", "vscode-insiders", "com.microsoft.VSCodeInsiders", "Visual Studio Code - Insiders"},
	{"VSCodium", []string{"codium", "vscodium"}, "codium", "VSCodium", "vscodium", "com.vscodium", "VSCodium"},
	{"Cursor", []string{"cursor"}, "cursor", "Cursor", "cursor", "com.todesktop.230313mzl4w4u92", "Cursor"},
	{"Windsurf", []string{"windsurf"}, "windsurf", "Windsurf", "windsurf", "com.exafunction.windsurf", "Windsurf"},
	{"Antigravity IDE", []string{"antigravity-ide", "antigravity ide"}, "antigravity-ide", "Antigravity IDE", "antigravity-ide", "com.google.antigravity-ide", "Antigravity IDE"},
	// It runs as node and shows in a browser, so only the companion knows its terminals.
	{Title: "code-server", Command: "code-server"},
}

// Named returns the editor that a process of this name belongs to, or nil.
func Named(process string) *App {
	// The kernel cuts names short, even within "Helper".
	process, _, _ = strings.Cut(strings.ToLower(process), " h")
	for i, app := range All {
		if slices.Contains(app.Processes, strings.TrimSpace(process)) {
			return &All[i]
		}
	}
	return nil
}

// Program is a run of the editor's command line, which macOS does not put on PATH.
func (a App) Program(args ...string) subprocess.Program {
	p := subprocess.Program{Name: a.Command, Args: args}
	if a.MacName != "" {
		p.Dirs = []string{filepath.Join("/Applications", a.MacName+".app", "Contents", "Resources", "app", "bin")}
	}
	return p
}
