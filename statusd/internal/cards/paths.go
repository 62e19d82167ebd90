package cards

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"agentlight/internal/files"
	"agentlight/internal/stall"
	"agentlight/internal/status"
)

// pathMembers are the names under which agents give a tool its file.
var pathMembers = []string{"file_path", "filePath", "filepath", "path", "notebook_path", "absolute_path"}

// maxFile is the size of the largest file that is read for a diff.
const maxFile = 1 << 20

// maxPaths is how many paths of one request are looked up. With more, its card is not whole.
const maxPaths = 200

// absolute does not clean the path: after a link, ".." is not the folder before it.
func (b *builder) absolute(path string) string {
	if rest, atHome := strings.CutPrefix(path, "~/"); atHome {
		home, _ := os.UserHomeDir()
		return home + string(filepath.Separator) + rest
	} else if filepath.IsAbs(path) {
		return path
	}
	return b.Folder + string(filepath.Separator) + path
}

// resolve follows a path's links. Where its disk does not answer, the card cannot be whole.
func (b *builder) resolve(path string) string {
	real, err := stall.Do(path, func() (string, error) { return resolveLinks(path, 40), nil })
	if err != nil {
		b.partial = true
		return filepath.Clean(path)
	}
	return real
}

// resolveLinks also resolves a path that does not exist yet. A write follows a link to such a one.
func resolveLinks(path string, linksLeft int) string {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	folder, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if name == "" || folder == "" {
		return filepath.Clean(path)
	}
	folder = resolveLinks(folder, linksLeft)
	target, err := os.Readlink(filepath.Join(folder, name))
	if err != nil || linksLeft == 0 {
		return filepath.Join(folder, name)
	} else if !filepath.IsAbs(target) {
		target = folder + string(filepath.Separator) + target
	}
	return resolveLinks(target, linksLeft-1)
}

// follow states where a path really leads, if that is not where it seems to.
func (b *builder) follow(path string) {
	if b.followed++; b.followed > maxPaths || len(path) > 4096 {
		b.partial = true
		return
	} else if b.Project == "" || path == "" {
		return
	}
	project, given := b.resolve(b.Project), b.absolute(path)
	// Some agents clean a path before they open it, and some do not.
	for _, way := range []string{given, filepath.Clean(given)} {
		real := b.resolve(way)
		if inner, inside := within(project, real); !inside {
			b.state(status.FactOutside, real)
		} else if seems, _ := within(b.Project, filepath.Clean(given)); inner != seems && real != filepath.Clean(given) {
			b.state(status.FactLink, inner)
		}
	}
}

// within returns a path as seen from a folder that holds it.
func within(folder, path string) (inner string, inside bool) {
	inner, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(inner) {
		return path, false
	}
	return inner, true
}

// current is what a file holds now.
type current struct {
	exists, missing bool // neither is set if that cannot be told
	text            string
	readable        bool
}

func (b *builder) read(path string) current {
	if b.Foreign || b.followed > maxPaths {
		return current{}
	}
	path = b.absolute(path)
	now, _ := stall.Do(path, func() (current, error) {
		info, err := os.Stat(path)
		if err != nil {
			return current{missing: errors.Is(err, fs.ErrNotExist)}, nil
		} else if !info.Mode().IsRegular() || info.Size() > maxFile {
			return current{exists: true}, nil
		}
		data, err := files.Read(path, maxFile)
		return current{exists: true, text: string(data), readable: err == nil && utf8.Valid(data)}, nil
	})
	return now
}
