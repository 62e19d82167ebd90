package watch

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// arm watches dir, or the nearest ancestor that can be watched.
func (w *Files) arm(dir string, f *folder) {
	for range 8 { // the folders may be appearing, one by one, just now
		at, below := w.nearest(dir)
		w.watched[at]++
		w.release(f.at)
		f.info, _ = os.Stat(at)
		f.at = at
		if below == "" || !isFolder(below) {
			return
		}
	}
}

// nearest starts a watch as close to dir as it can, and also returns the next
// folder down, if it stopped short.
func (w *Files) nearest(dir string) (at, below string) {
	for at = dir; !isFolder(at) || w.notify.Add(at) != nil; {
		at, below = filepath.Dir(at), at
		if at == below {
			return "", ""
		}
	}
	return at, below
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *Files) release(dir string) {
	w.watched[dir]--
	if w.watched[dir] <= 0 {
		delete(w.watched, dir)
		if dir != "" {
			_ = w.notify.Remove(dir) // a deleted folder has lost its watch already
		}
	}
}

// cameOrWent reports whether the watched folder went, or the next one on the way to dir came.
func cameOrWent(dir string, f *folder, raw map[string]fsnotify.Op) bool {
	const moved = fsnotify.Create | fsnotify.Remove | fsnotify.Rename
	for path := dir; strings.HasPrefix(path, f.at); path = filepath.Dir(path) {
		if raw[path]&moved != 0 {
			return true
		}
		if path == filepath.Dir(path) {
			break
		}
	}
	return false
}

func (f *folder) replaced() bool {
	info, err := os.Stat(f.at)
	return f.at != "" && (err != nil || f.info == nil || !os.SameFile(info, f.info))
}

// withoutLinks resolves the part of a path that exists.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(withoutLinks(parent), filepath.Base(path))
	}
	return path
}
