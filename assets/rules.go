package assets

import (
	"embed"
	"io/fs"
)

//go:embed rules/*.json
var rules embed.FS

// Rules returns the bundled screen rules: AGENT.json for each agent.
func Rules() fs.FS {
	folder, _ := fs.Sub(rules, "rules") // fails only for a malformed name
	return folder
}
