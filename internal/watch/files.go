package watch

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"agentlight/internal/advice"
)

const (
	// maxPending is the number of changed files past which whole folders are reported.
	maxPending = 4096
	// recheckAfter is when the folders are looked at again after a deletion. Linux
	// does not report the end of a folder while a file below it is still open.
	recheckAfter = 200 * time.Millisecond
	pollEvery    = time.Second
)

// Files watches folders and files. Unlike bare fsnotify it waits for folders that
// do not exist yet, survives their deletion and an overflow, and merges events,
// so a slow reader loses nothing. What the system refuses to watch is polled.
// Each Add needs its own Remove. Its methods block while a folder does not answer; see Foreign.
type Files struct {
	ready chan struct{}

	// arming is held around calls into fsnotify, which on Windows wait for its
	// events to be drained; so the draining goroutine takes only inbox.
	arming   sync.Mutex
	notify   *fsnotify.Watcher // nil until the system grants one
	closed   bool
	polling  bool               // later is set for a poll
	folders  map[string]*folder // by their paths without links
	resolved map[string]string  // those paths, by the ones given
	watched  map[string]int     // folders really watched, by the number of users

	inbox    sync.Mutex
	raw      map[string]fsnotify.Op
	overflow bool
	recheck  bool
	later    *time.Timer
	seldom   *time.Timer // like later, for what waits in a common folder
}

// errUsedUp is what inotify means by "no space left on device".
var errUsedUp = errors.New("the inotify watches are used up")

// whole stands for all entries of a folder.
const whole = ""

type folder struct {
	users map[string]map[string]int // by the folder's name as given, then by entry or whole
	at    string                    // the folder itself, or its nearest ancestor that exists
	info  os.FileInfo               // of at, to tell it from a later folder of that name
	// refused says why the folder is polled instead, and entries what the last poll found.
	refused error
	entries map[string]os.FileInfo
}

// NewFiles returns a Files with nothing to watch.
func NewFiles() *Files {
	w := &Files{
		ready:   make(chan struct{}, 1),
		folders: map[string]*folder{}, resolved: map[string]string{}, watched: map[string]int{}, raw: map[string]fsnotify.Op{},
	}
	w.later = time.AfterFunc(recheckAfter, func() { w.post(func() { w.recheck = true }) })
	w.later.Stop()
	w.seldom = time.AfterFunc(lookEvery, func() { w.post(func() { w.recheck = true }) })
	w.seldom.Stop()
	return w
}

// Close ends the watch.
func (w *Files) Close() {
	w.arming.Lock()
	defer w.arming.Unlock()
	w.closed = true
	w.later.Stop()
	w.seldom.Stop()
	if w.notify != nil {
		_ = w.notify.Close()
	}
}

// Refused returns why some folder is polled instead of watched, or nil.
func (w *Files) Refused() error {
	w.arming.Lock()
	defer w.arming.Unlock()
	first := ""
	for dir, f := range w.folders {
		if f.refused != nil && !errors.Is(f.refused, errCommon) && (first == "" || dir < first) {
			first = dir
		}
	}
	if first == "" {
		return nil
	}
	err := w.folders[first].refused
	fix := "check the folder's rights and the limit on open files"
	if errors.Is(err, syscall.ENOSPC) {
		err, fix = errUsedUp, "raise fs.inotify.max_user_watches"
	} else if errors.Is(err, syscall.EMFILE) && runtime.GOOS == "linux" {
		fix = "raise fs.inotify.max_user_instances, or the limit on open files"
	}
	return advice.With(fmt.Errorf("cannot watch %s (%w), so it is read once a second", first, err), fix)
}

// Ready receives when Take may have something.
func (w *Files) Ready() <-chan struct{} { return w.ready }

// Add watches all entries of a folder. Take gives the path of a changed entry,
// or that of the folder when all of it must be read again.
func (w *Files) Add(dir string) { w.use(dir, whole, 1) }

// Remove undoes Add.
func (w *Files) Remove(dir string) { w.use(dir, whole, -1) }

// AddFile watches one file through its folder, so that it may be replaced.
func (w *Files) AddFile(path string) { w.use(filepath.Dir(path), filepath.Base(path), 1) }

// RemoveFile undoes AddFile.
func (w *Files) RemoveFile(path string) { w.use(filepath.Dir(path), filepath.Base(path), -1) }

func (w *Files) use(dir, name string, users int) {
	dir = filepath.Clean(dir)
	w.arming.Lock()
	defer w.arming.Unlock()
	// inotify has one watch for a folder, under whichever name came first.
	resolved, known := w.resolved[dir]
	if !known {
		resolved = withoutLinks(dir)
		w.resolved[dir] = resolved
	}
	f := w.folders[resolved]
	if f == nil {
		f = &folder{users: map[string]map[string]int{}}
		w.folders[resolved] = f
		w.arm(resolved, f)
	}
	if f.users[dir] == nil {
		f.users[dir] = map[string]int{}
	}
	f.users[dir][name] += users
	if f.users[dir][name] <= 0 {
		delete(f.users[dir], name)
	}
	if len(f.users[dir]) == 0 {
		delete(f.users, dir)
		delete(w.resolved, dir)
	}
	if len(f.users) == 0 {
		w.release(f.at)
		delete(w.folders, resolved)
	}
}

func (w *Files) drain(notify *fsnotify.Watcher) {
	for {
		var event fsnotify.Event
		var open, failed bool
		select {
		case event, open = <-notify.Events:
		case _, open = <-notify.Errors:
			failed = true
		}
		if !open {
			return
		}
		w.post(func() {
			if failed || len(w.raw) >= maxPending {
				w.overflow = true
			} else {
				w.raw[filepath.Clean(event.Name)] |= event.Op
			}
		})
	}
}

func (w *Files) post(note func()) {
	w.inbox.Lock()
	note()
	w.inbox.Unlock()
	Wake(w.ready)
}

// Take returns the paths that changed since the last call, which may be none.
// Call it on every Ready: it also moves the watch into folders that appeared.
func (w *Files) Take() []string {
	w.inbox.Lock()
	raw, overflow, recheck := w.raw, w.overflow, w.recheck
	w.raw, w.overflow, w.recheck = map[string]fsnotify.Op{}, false, false
	w.inbox.Unlock()

	w.arming.Lock()
	defer w.arming.Unlock()
	changed := map[string]bool{}
	removed := false
	for path, op := range raw {
		removed = removed || op.Has(fsnotify.Remove)
		if f := w.folders[filepath.Dir(path)]; f != nil {
			f.report(filepath.Base(path), changed)
		}
	}
	w.polling = w.polling && !recheck
	for dir, f := range w.folders {
		switch {
		case f.refused != nil && recheck:
			w.arm(dir, f)
			if f.refused != nil {
				f.poll(dir, changed)
			} else {
				f.reportAll(changed)
			}
		case f.refused != nil:
		case overflow || cameOrWent(dir, f, raw) || recheck && f.replaced():
			w.later.Reset(recheckAfter)
			w.arm(dir, f)
			f.reportAll(changed)
		case raw[dir].Has(fsnotify.Chmod): // its rights have changed, or a write in it has failed
			f.report(whole, changed)
		case removed && f.at != dir:
			w.later.Reset(recheckAfter)
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

// report adds a changed entry to changed, under each name that its folder was given by.
func (f *folder) report(name string, changed map[string]bool) {
	for given, names := range f.users {
		if names[whole] > 0 || names[name] > 0 {
			changed[filepath.Join(given, name)] = true
		}
		// With kqueue, a file that vanishes in mid-scan hides the rest of the scan.
		if names[whole] > 0 && runtime.GOOS == "darwin" {
			changed[given] = true
		}
	}
}

func (f *folder) reportAll(changed map[string]bool) {
	for given, names := range f.users {
		for name := range names {
			changed[filepath.Join(given, name)] = true
		}
	}
}
