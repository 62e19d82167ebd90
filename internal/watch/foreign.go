package watch

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"agentlight/internal/stall"
)

// Foreign is Files for the user's and the agents' paths, any of which may stop answering. None of its
// methods touches the disk. A watch begins once its folder has answered, and Take then gives its
// path, since that may have changed meanwhile. It is for the goroutine that delivers its group's news.
type Foreign struct {
	reads   *stall.Group
	ready   chan struct{}
	folders map[string]*foreignFolder
	keeper  *keeper
	strikes atomic.Int32 // keepers that were given up lately, or are still stuck
}

type foreignFolder struct {
	paths   map[string]bool
	opening *stall.Call // nil once the folder has answered
}

// NewForeign returns a Foreign with nothing to watch. The group lists the folders that do not answer.
func NewForeign(reads *stall.Group) *Foreign {
	f := &Foreign{reads: reads, ready: make(chan struct{}, 1), folders: map[string]*foreignFolder{}}
	f.keeper = f.startKeeper()
	return f
}

// Set starts or ends the watch of a file, or of a whole folder if the path ends in a separator.
func (f *Foreign) Set(path string, on bool) {
	dir := filepath.Dir(path)
	folder := f.folders[dir]
	if folder == nil {
		folder = &foreignFolder{paths: map[string]bool{}}
	}
	if folder.paths[path] == on {
		return
	}
	if len(folder.paths) == 0 {
		f.folders[dir] = folder
		f.open(dir, folder)
	}
	folder.paths[path] = on
	if folder.opening == nil {
		f.keeper.set(path, on)
	}
	if !on {
		delete(folder.paths, path)
	}
	if len(folder.paths) == 0 {
		folder.opening.Abandon()
		delete(f.folders, dir)
	}
}

// open hands a folder's paths to the keeper once it, or its nearest ancestor that exists, can be opened.
func (f *Foreign) open(dir string, folder *foreignFolder) {
	folder.opening = f.reads.Start(dir, func() {
		for at, below := dir, ""; at != below; at, below = filepath.Dir(at), at {
			if !isFolder(at) {
				continue
			}
			// Opening is what brings macOS's privacy dialog. A common folder is never opened, here or by Files.
			if shunsCommon && isCommon(withoutLinks(at)) {
				return
			} else if opened, err := os.Open(at); err == nil {
				_ = opened.Close()
			}
			return
		}
	}, func() {
		if folder.opening != nil && folder.opening.Done() {
			folder.opening = nil
			for path := range folder.paths {
				f.keeper.set(path, true)
			}
		}
	})
}

// Ready receives when Take may have something.
func (f *Foreign) Ready() <-chan struct{} { return f.ready }

// Take returns the paths that changed since the last call, which may be none. Call it on every Ready.
func (f *Foreign) Take() []string {
	k := f.keeper
	k.mu.Lock()
	changed, stuck := k.changed, k.stuck
	k.changed = map[string]bool{}
	k.mu.Unlock()
	if stuck {
		// Some folder has stopped answering since it was opened. Opening each again leaves that one behind.
		close(k.stop)
		f.keeper = f.startKeeper()
		for dir, folder := range f.folders {
			if folder.opening == nil {
				f.open(dir, folder)
			}
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

// Refused returns why some folder is polled instead of watched, or nil.
func (f *Foreign) Refused() error {
	f.keeper.mu.Lock()
	defer f.keeper.mu.Unlock()
	return f.keeper.refused
}

// Close ends the watch, and does not wait for that.
func (f *Foreign) Close() {
	close(f.keeper.stop)
	for _, folder := range f.folders {
		folder.opening.Abandon()
	}
}

// keeper is the goroutine that works a Files for a Foreign.
type keeper struct {
	kick, stop chan struct{}

	mu      sync.Mutex
	orders  map[string]int // by path: 1 to add its watch, -1 to remove it
	changed map[string]bool
	refused error
	stuck   bool
}

const (
	// stuckAfter is how long one step of a keeper may take. It doubles with each
	// strike, so that a step that is merely slow gets through, and few keepers are ever stuck.
	stuckAfter = 250 * time.Millisecond
	strikeFor  = time.Minute
)

func (f *Foreign) startKeeper() *keeper {
	k := &keeper{kick: make(chan struct{}, 1), stop: make(chan struct{}), orders: map[string]int{}, changed: map[string]bool{}}
	go func() {
		files := NewFiles()
		defer files.Close()
		for inTime := true; inTime; {
			select {
			case <-k.stop:
				return
			case <-files.Ready():
				inTime = f.step(k, files, files.Take)
			case <-k.kick:
				inTime = f.step(k, files, func() []string { return k.takeOrder(files) })
			}
		}
		time.AfterFunc(strikeFor, func() { f.strikes.Add(-1) })
	}()
	return k
}

// step does one piece of a keeper's work, and reports whether it ended in time.
func (f *Foreign) step(k *keeper, files *Files, work func() (changed []string)) bool {
	watchdog := time.AfterFunc(stuckAfter<<min(f.strikes.Load(), 30), func() {
		f.strikes.Add(1)
		k.mu.Lock()
		k.stuck = true
		k.mu.Unlock()
		Wake(f.ready)
	})
	changed, refused := work(), files.Refused()
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, path := range changed {
		k.changed[path] = true
	}
	if len(changed) > 0 || (refused == nil) != (k.refused == nil) {
		Wake(f.ready)
	}
	k.refused = refused
	return watchdog.Stop()
}

func (k *keeper) set(path string, on bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if on {
		k.orders[path]++
	} else {
		k.orders[path]--
	}
	if k.orders[path] == 0 {
		delete(k.orders, path)
	}
	Wake(k.kick)
}

// takeOrder adds or removes one watch, and returns the path of one that it added.
func (k *keeper) takeOrder(files *Files) []string {
	var path string
	var users int
	k.mu.Lock()
	for path, users = range k.orders {
		delete(k.orders, path)
		Wake(k.kick)
		break
	}
	k.mu.Unlock()
	switch {
	case users == 0:
	case strings.HasSuffix(path, string(filepath.Separator)):
		files.use(path, whole, users)
	default:
		files.use(filepath.Dir(path), filepath.Base(path), users)
	}
	if users <= 0 {
		return nil
	}
	return []string{filepath.Clean(path)}
}
