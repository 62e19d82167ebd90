package assets

import (
	"embed"
	"io/fs"
)

//go:embed page/*.html page/*.css page/*.js page/*.webmanifest packaging/agentlight.png
var page embed.FS

// PageFiles returns a reader for each file of the page, by the name that it is served under.
func PageFiles() map[string]func() []byte {
	from := func(files embed.FS, path string) func() []byte {
		return func() []byte {
			data, _ := files.ReadFile(path) // it is embedded
			return data
		}
	}
	all := map[string]func() []byte{"icon.png": from(page, "packaging/agentlight.png"), "mono.ttf": from(Fonts, "fonts/JetBrainsMono-Regular.ttf")}
	entries, _ := fs.ReadDir(page, "page")
	for _, entry := range entries {
		all[entry.Name()] = from(page, "page/"+entry.Name())
	}
	return all
}
