package assets

import (
	"embed"
	"io/fs"
)

//go:embed shell
var shell embed.FS

// Shell holds the prompt marks' snippet for each shell, as marks.EXTENSION.
func Shell() fs.FS {
	files, _ := fs.Sub(shell, "shell") // fails only for an invalid name
	return files
}
