package remote

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"agentlight/internal/advice"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
	"agentlight/internal/statefile"
)

const (
	version    = 1
	maxRemotes = 32
)

type list struct {
	Version int      `json:"version"`
	Remotes []Remote `json:"remotes"`
}

// Path is the file that lists the remotes.
func Path(dirs paths.Dirs) string { return filepath.Join(dirs.Config, "remotes.json") }

// Target is where Path leads. It may be a link into a dotfiles repository, and should stay one.
func Target(dirs paths.Dirs) string {
	target, _ := stall.Do(Path(dirs), func() (string, error) { return files.Follow(Path(dirs)) }) // reading the link says what is wrong with it
	return cmp.Or(target, Path(dirs))
}

func file(dirs paths.Dirs) statefile.File[list] {
	return statefile.File[list]{Dirs: dirs, Path: Target(dirs), Version: version}
}

// Load returns the remotes. The file may have been edited, so each is checked again before it is run.
func Load(dirs paths.Dirs) ([]Remote, error) {
	doc, err := stall.Do(Path(dirs), file(dirs).Read)
	if errors.Is(err, statefile.ErrCorrupt) {
		return nil, advice.With(err, "mend or delete it")
	} else if len(doc.Remotes) > maxRemotes {
		return nil, advice.With(fmt.Errorf("%s lists more than %d remotes", paths.Short(Path(dirs)), maxRemotes), "remove some")
	}
	var remotes []Remote
	for _, r := range doc.Remotes {
		remotes = put(remotes, r)
	}
	return remotes, err
}

// put adds a remote, in the place of one with its name.
func put(remotes []Remote, r Remote) []Remote {
	if i := slices.IndexFunc(remotes, func(old Remote) bool { return old.Name == r.Name }); i >= 0 {
		remotes[i] = r
		return remotes
	}
	return append(remotes, r)
}

// Add stores a remote, replacing one of the same name.
func Add(dirs paths.Dirs, r Remote) error {
	if err := r.Check(); err != nil {
		return err
	}
	return update(dirs, func(doc *list) error {
		doc.Remotes = put(doc.Remotes, r)
		if len(doc.Remotes) > maxRemotes {
			return advice.With(fmt.Errorf("there are already %d remotes, which is the limit", maxRemotes), "remove one first")
		}
		return nil
	})
}

// Remove forgets a remote.
func Remove(dirs paths.Dirs, name string) error {
	return update(dirs, func(doc *list) error {
		count := len(doc.Remotes)
		doc.Remotes = slices.DeleteFunc(doc.Remotes, func(r Remote) bool { return r.Name == name })
		if len(doc.Remotes) == count {
			return advice.With(fmt.Errorf("there is no remote %q", name), "`agentlight remote list` shows them")
		}
		return nil
	})
}

func update(dirs paths.Dirs, change func(*list) error) error {
	// Update would set a damaged file aside, but this one is the user's work.
	if _, err := file(dirs).Read(); errors.Is(err, statefile.ErrCorrupt) {
		return advice.With(err, "mend or delete it. Nothing was changed")
	}
	return file(dirs).Update(func(doc *list) error {
		doc.Version = version
		return change(doc)
	})
}
