package assets

import "embed"

// Words holds the words of every surface as words/LANGUAGE.json.
// The translations are model-written.
//
//go:embed words/*.json
var Words embed.FS
