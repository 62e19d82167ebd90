package hookinstaller

import (
	"context"

	"agentlight/internal/paths"
)

// Extension is code of ours that runs inside another program, its host.
type Extension struct {
	Name    string
	Purpose string // what it adds, for the help page
	Hosts   string // where it can go, for the message that none was found

	Install, Uninstall, Status ExtensionStep
	// Placed reports whether Install has left anything to remove. It starts no process.
	Placed func(paths.Dirs) bool
}

// ExtensionStep goes through every host that it finds, and lists those where it succeeded.
type ExtensionStep func(context.Context, paths.Dirs) ([]Placement, error)

// Placement is an extension's standing in one host.
type Placement struct {
	Extension string `json:"extension"`
	Host      string `json:"host"`
	Installed bool   `json:"installed"`
	// Note is what the user must still do or know, as a sentence.
	Note string `json:"note,omitempty"`
}

// Extensions lists them all.
func Extensions() []Extension { return []Extension{GNOMEExtension(), vscodeExtension()} }
