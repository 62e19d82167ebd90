// Package aside keeps what the user wrote inside something of ours that is about
// to be replaced or removed.
package aside

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// Copy is one text that is set aside.
type Copy struct {
	From string // where it stood
	Path string // where it is kept
	Data []byte
}

// New names a copy, and writes nothing. It goes beside the settings, which no
// uninstall removes. Its name holds a digest, so that none replaces another.
func New(dirs paths.Dirs, from string, data []byte) Copy {
	sum := sha256.Sum256(data)
	return Copy{from, filepath.Join(dirs.Config, "set-aside", fmt.Sprintf("%s.%x.txt", filepath.Base(from), sum[:6])), data}
}

// Write must succeed before the original is touched.
func (c Copy) Write() error {
	if err := files.Write(c.Path, c.Data, files.WriteOptions{Durable: true}); err != nil {
		return fmt.Errorf("cannot set your changes aside in %s: %w", paths.Short(filepath.Dir(c.Path)), err)
	}
	return nil
}

// Note tells the user where the copy is.
func (c Copy) Note() string {
	return fmt.Sprintf("What agentlight may not have written in %s is set aside in %s.", paths.Short(c.From), paths.Short(c.Path))
}
