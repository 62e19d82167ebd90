package cli

import (
	"agentlight/internal/paths"
	"agentlight/internal/statefile"
)

// offers remembers what the tray offers only once, by a pill or a notification.
type offers struct {
	Version    int  `json:"version"`
	AskedHooks bool `json:"asked_hooks,omitempty"`
	AskedGNOME bool `json:"asked_gnome,omitempty"`
}

func askedHooks(o *offers) *bool { return &o.AskedHooks }
func askedGNOME(o *offers) *bool { return &o.AskedGNOME }

// askOnce notes a question as asked, and reports whether it was not before. One
// that cannot be noted is not asked, as it would come at every start.
func askOnce(dirs paths.Dirs, asked func(*offers) *bool) (first bool) {
	file := statefile.File[offers]{Dirs: dirs, Path: dirs.Path(paths.Offers), Version: 1}
	err := file.Update(func(o *offers) error {
		first, *asked(o), o.Version = !*asked(o), true, 1
		return nil
	})
	return first && err == nil
}
