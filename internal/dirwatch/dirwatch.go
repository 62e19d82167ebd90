// Package dirwatch tells which watched files changed. Unlike bare fsnotify it
// waits for folders that do not exist yet, survives their deletion and an
// overflow, and merges events, so a slow reader loses nothing.
package dirwatch

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// maxPending is the number of changed files past which whole folders are reported.
const maxPending = 4096

// Watcher watches folders and files. Each Add needs its own Remove.
type Watcher struct {
	notify *fsnotify.Watcher
	ready  chan struct{}

	// arming is held around calls into fsnotify, which on Windows wait for its
	// events to be drained; so the draining goroutine takes only inbox.
	arming  sync.Mutex
	folders map[string]*folder
	watched map[string]int // folders really watched, by the number of users

	inbox    sync.Mutex
	raw      map[string]fsnotify.Op
	overflow bool
}

type folder struct {
	whole int            // users of the whole folder
	files map[string]int // users of single files
	at    string         // the folder itself, or its nearest ancestor that exists
}

// New starts a Watcher with nothing to watch.
func New() (*Watcher, error) {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{
		notify: notify, ready: make(chan struct{}, 1),
		folders: map[string]*folder{}, watched: map[string]int{}, raw: map[string]fsnotify.Op{},
	}
	go w.drain()
	return w, nil
}

// Close ends the watch.
func (w *Watcher) Close() { _ = w.notify.Close() }

// Ready receives when Take may have something.
func (w *Watcher) Ready() <-chan struct{} { return w.ready }

// Add watches all entries of a folder. Take gives the path of a changed entry,
// or that of the folder when all of it must be read again.
func (w *Watcher) Add(dir string) { w.use(dir, func(f *folder) { f.whole++ }) }

// Remove undoes Add.
func (w *Watcher) Remove(dir string) { w.use(dir, func(f *folder) { f.whole-- }) }

// AddFile watches one file through its folder, so that it may be replaced.
func (w *Watcher) AddFile(path string) { w.useFile(path, 1) }

// RemoveFile undoes AddFile.
func (w *Watcher) RemoveFile(path string) { w.useFile(path, -1) }

func (w *Watcher) useFile(path string, users int) {
	path = filepath.Clean(path)
	w.use(filepath.Dir(path), func(f *folder) {
		if f.files[path] += users; f.files[path] <= 0 {
			delete(f.files, path)
		}
	})
}

func (w *Watcher) use(dir string, change func(*folder)) {
	dir = filepath.Clean(dir)
	w.arming.Lock()
	defer w.arming.Unlock()
	f := w.folders[dir]
	if f == nil {
		f = &folder{files: map[string]int{}}
		w.folders[dir] = f
		w.arm(dir, f)
	}
	if change(f); f.whole <= 0 && len(f.files) == 0 {
		w.release(f.at)
		delete(w.folders, dir)
	}
}

// arm watches dir, or the nearest ancestor that can be watched.
func (w *Watcher) arm(dir string, f *folder) {
	for range 8 { // the folders may be appearing, one by one, just now
		at, below := w.nearest(dir)
		w.watched[at]++
		w.release(f.at)
		if f.at = at; below == "" || !isFolder(below) {
			return
		}
	}
}

// nearest starts a watch as close to dir as it can, and also returns the next
// folder down, if it stopped short.
func (w *Watcher) nearest(dir string) (at, below string) {
	for at = dir; !isFolder(at) || w.notify.Add(at) != nil; {
		if at, below = filepath.Dir(at), at; at == below {
			return "", ""
		}
	}
	return at, below
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (w *Watcher) release(dir string) {
	if w.watched[dir]--; w.watched[dir] <= 0 {
		delete(w.watched, dir)
		if dir != "" {
			_ = w.notify.Remove(dir) // a deleted folder has lost its watch already
		}
	}
}

func (w *Watcher) drain() {
	for {
		var event fsnotify.Event
		open, failed := true, false
		select {
		case event, open = <-w.notify.Events:
		case _, open = <-w.notify.Errors:
			failed = true
		}
		if !open {
			return
		}
		w.inbox.Lock()
		if failed || len(w.raw) >= maxPending {
			w.overflow = true
		} else {
			w.raw[filepath.Clean(event.Name)] |= event.Op
		}
		w.inbox.Unlock()
		select {
		case w.ready <- struct{}{}:
		default:
		}
	}
}

// Take returns the paths that changed since the last call, which may be none.
// Call it on every Ready: it also moves the watch into folders that appeared.
func (w *Watcher) Take() []string {
	w.inbox.Lock()
	raw, overflow := w.raw, w.overflow
	w.raw, w.overflow = map[string]fsnotify.Op{}, false
	w.inbox.Unlock()

	w.arming.Lock()
	defer w.arming.Unlock()
	changed := map[string]bool{}
	for path := range raw {
		f := w.folders[filepath.Dir(path)]
		if f != nil && (f.whole > 0 || f.files[path] > 0) {
			changed[path] = true
		}
		// With kqueue, a file that vanishes in mid-scan hides the rest of the scan.
		if f != nil && f.whole > 0 && runtime.GOOS == "darwin" {
			changed[filepath.Dir(path)] = true
		}
	}
	for dir, f := range w.folders {
		if !overflow && !cameOrWent(dir, f, raw) {
			continue
		}
		w.arm(dir, f)
		if f.whole > 0 {
			changed[dir] = true
		}
		for path := range f.files {
			changed[path] = true
		}
	}
	return slices.Sorted(maps.Keys(changed))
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
