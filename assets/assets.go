// Package assets embeds agentlight's data files.
package assets

import (
	"embed"
	"io/fs"
	"path"
	"sync"
	"testing/fstest"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"agentlight/assets/agents"
)

// Fonts holds the pop-in's typeface as fonts/Inter-WEIGHT.otf: Inter, cut down
// to Latin, Greek and Cyrillic. Its licence is fonts/OFL.txt.
//
//go:embed fonts/*.otf fonts/OFL.txt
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

// Rules returns the bundled screen rules: AGENT.json for each agent.
func Rules() fs.FS { return rules() }

var rules = sync.OnceValue(func() fs.FS {
	flat := fstest.MapFS{}
	files, _ := fs.Glob(agents.Screens, "*/screen.json") // neither call can fail on embedded files
	for _, file := range files {
		data, _ := agents.Screens.ReadFile(file)
		if like := gjson.GetBytes(data, "like").Str; like != "" {
			data = renamed(like, data)
		}
		flat[path.Dir(file)+".json"] = &fstest.MapFile{Data: data}
	}
	return flat
})

// renamed returns another agent's rules with the keys that own has.
func renamed(other string, own []byte) []byte {
	data, _ := agents.Screens.ReadFile(other + "/screen.json")
	for key, value := range gjson.ParseBytes(own).ForEach {
		if key.Str != "like" {
			data, _ = sjson.SetRawBytes(data, key.Str, []byte(value.Raw)) // a test parses the result
		}
	}
	return data
}

// Demo is the script of the made-up sessions that `agentlight demo` plays.
//
//go:embed demo.json
var Demo []byte
