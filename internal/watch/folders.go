package watch

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"

	"agentlight/internal/stall"
)

// addWatch is replaced by tests, which cannot use up the real limit.
var addWatch = (*fsnotify.Watcher).Add

// arm watches dir, or its nearest ancestor that exists. If the system refuses, it plans a poll.
func (w *Files) arm(dir string, f *folder) {
	for range 8 { // the folders may be appearing, one by one, just now
		at, below, err := w.nearest(dir)
		w.watched[at]++
		w.release(f.at)
		f.info, _ = os.Stat(at)
		f.at, f.refused = at, err
		if err == nil {
			f.entries = nil
		} else if errors.Is(err, errCommon) {
			w.seldom.Reset(lookEvery)
		} else if !w.polling {
			w.polling = true
			w.later.Reset(pollEvery)
		}
		if below == "" || !isFolder(below) {
			return
		}
	}
}

// nearest starts a watch as close to dir as it can, and also returns the next
// folder down, if it stopped short.
func (w *Files) nearest(dir string) (at, below string, err error) {
	if w.notify == nil && !w.closed {
		w.notify, err = fsnotify.NewWatcher()
		if err != nil {
			return "", "", err
		}
		go w.drain(w.notify)
	}
	for at = dir; at != below && !w.closed; at, below = filepath.Dir(at), at {
		if !isFolder(at) {
			continue
		}
		if shunsCommon && isCommon(at) {
			return "", "", errCommon
		}
		if err := addWatch(w.notify, at); err == nil {
			return at, below, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", "", err
		}
	}
	return "", "", nil
}

// poll adds to changed the entries that differ from the last poll. The first
// poll reports all that is watched, since any of it may have come or gone before.
func (f *folder) poll(dir string, changed map[string]bool) {
	list, err := os.ReadDir(stall.Reach(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return
	}
	if f.entries == nil {
		f.reportAll(changed)
	}
	now := map[string]os.FileInfo{}
	for _, entry := range list {
		if info, err := entry.Info(); err == nil {
			now[entry.Name()] = info
		}
	}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(now)), maps.Keys(f.entries)) {
		a, b := f.entries[name], now[name]
		if a == nil || b == nil || !os.SameFile(a, b) || a.Size() != b.Size() || !a.ModTime().Equal(b.ModTime()) {
			f.report(name, changed)
		}
	}
	f.entries = now
}

func isFolder(path string) bool {
	info, err := os.Stat(stall.Reach(path))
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
	info, err := os.Stat(stall.Reach(f.at))
	return f.at != "" && (err != nil || f.info == nil || !os.SameFile(info, f.info))
}

// withoutLinks resolves the part of a path that exists.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(stall.Reach(path)); err == nil {
		return resolved
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(withoutLinks(parent), filepath.Base(path))
	}
	return path
}
