package hookinstaller

import (
	"path/filepath"
	"slices"
	"strings"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/internal/aside"
	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// rescue finds what the user wrote inside the entries that a change replaces or
// removes. The change then sets that aside before it writes, and says where it is.
func (c *change) rescue(book *receiptBook) error {
	if receipt, _ := book.Find(c.config); !c.needed() || c.IsPlugin() && receipt.Written == digestOf(c.file.Data) {
		return nil // such a plugin is as some release wrote it
	}
	remaining := c.Format.Edits(c.after.Data)
	var texts []string
	for _, edit := range c.Format.Edits(c.file.Data) {
		switch at := slices.IndexFunc(remaining, func(e hookconfig.Edit) bool { return e.ID == edit.ID }); {
		case at >= 0:
			remaining = slices.Delete(remaining, at, at+1)
		case edit.File != "":
			path := filepath.Join(c.config, edit.File)
			script, err := files.ReadUserFile(path)
			if err != nil {
				return err
			}
			c.copies = append(c.copies, aside.New(book.dirs, path, script.Data))
		case edit.Text != "":
			texts = append(texts, edit.Text)
		default:
			c.linesLeft = true
		}
	}
	if len(texts) > 0 {
		c.copies = append(c.copies, aside.New(book.dirs, c.config, []byte(strings.Join(slices.Compact(texts), ""))))
	}
	return nil
}

// rescueNotes says where the user's edits are.
func (c change) rescueNotes() (notes []string) {
	for _, kept := range c.copies {
		notes = append(notes, kept.Note())
	}
	if c.linesLeft {
		notes = append(notes, "Lines of yours stood in our tables. They are still in "+paths.Short(c.config)+", as comments if no table of yours can take them.")
	}
	return notes
}
