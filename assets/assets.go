// Package assets embeds agentlight's data files.
package assets

import (
	"embed"
	"io/fs"

	"agentlight/assets/agents"
)

// Fonts holds the pop-in's typeface as fonts/Inter-WEIGHT.otf: Inter, cut down
// to Latin, Greek and Cyrillic. JetBrains Mono is its face for code. Their licence is fonts/OFL.txt.
//
//go:embed fonts/*.otf fonts/*.ttf fonts/OFL.txt
var Fonts embed.FS

// Words holds the words of every surface as words/LANGUAGE.json.
// The translations are model-written.
//
//go:embed words/*.json
var Words embed.FS

//go:embed shell
var shell embed.FS

// Shell holds the prompt marks' snippet for each shell, as marks.EXTENSION.
func Shell() fs.FS {
	files, _ := fs.Sub(shell, "shell") // fails only for an invalid name
	return files
}

// Rules returns the bundled screen rules: AGENT/screen.json for each agent.
func Rules() fs.FS { return agents.Screens }

// Demo is the script of the made-up sessions that `agentlight demo` plays.
//
//go:embed demo.json
var Demo []byte
