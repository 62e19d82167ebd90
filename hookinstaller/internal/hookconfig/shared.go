package hookconfig

import (
	"path/filepath"
	"strings"

	"agentlight/internal/files"
)

// Fit chooses how the entries name the hook, given those that a config has.
// A path that already leads to the hook stays, since a changed line costs the user
// a new review. The same path below another home means that the file is synced
// between machines: then it starts at ~, which works on both.
func (d Dialect) Fit(want Want, data []byte) Want {
	entries, _ := d.Format.Entries(data) // Add reports a broken file
	below, err := filepath.Rel(want.Env.Home, want.Hook)
	shell, _ := d.Shell(want.Env)
	portable := err == nil && filepath.IsLocal(below) && shell != Cmd
	for _, e := range entries {
		switch {
		case e.Hook == "" || bare(e.Hook) == bare(want.Hook):
		case files.Same(e.Hook, want.Hook):
			want.Hook = e.Hook
			return want
		case portable && strings.HasSuffix(bare(e.Hook), bare(below)):
			want.Hook = "~/" + filepath.ToSlash(below)
			return want
		}
	}
	return want
}

// bare drops the signs in which the forms of one path differ.
func bare(path string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(apostrophes+`"()+/\`, r) {
			return -1
		}
		return r
	}, path)
}
