package evidence

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/retry"
	"agentlight/internal/status"
)

// DeletionPause lets whoever deletes the state folder finish before anything is written again.
const DeletionPause = 300 * time.Millisecond

// Writer keeps this process's evidence on disk: what cannot be written, or is
// deleted, is written again. It is safe for concurrent use.
type Writer struct {
	dirs      paths.Dirs
	self      proc.ID
	namespace string

	mu      sync.Mutex
	wanted  map[string][]byte // by path
	stale   map[string]bool   // the paths that are not as wanted
	backoff retry.Backoff
	later   *time.Timer // nil unless a repair is planned
}

// NewWriter returns a Writer for this process. report may be nil.
func NewWriter(dirs paths.Dirs, report retry.Report) *Writer {
	return &Writer{
		dirs: dirs, self: proc.Self(), namespace: proc.Namespace(0),
		wanted: map[string][]byte{}, stale: map[string]bool{}, backoff: retry.Backoff{Report: report},
	}
}

// Put replaces the evidence under key, which is any name unique in this process.
func (w *Writer) Put(key string, f File) {
	f.Version, f.Writer, f.Namespace = version, w.self, w.namespace
	data, _ := json.Marshal(f) // what cannot be encoded is withdrawn
	w.set(key, data)
}

// Remove withdraws the evidence under key, if there is any.
func (w *Writer) Remove(key string) { w.set(key, nil) }

func (w *Writer) path(key string) string {
	return filepath.Join(w.dirs.Evidence(), strconv.Itoa(w.self.PID)+"-"+status.Hash(w.namespace+key)+".json")
}

func (w *Writer) set(key string, data []byte) {
	path := w.path(key)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.wanted[path] = data
	if data == nil {
		delete(w.wanted, path)
	}
	if w.write(path) != nil {
		w.repairIn(DeletionPause)
	}
}

func (w *Writer) write(path string) (err error) {
	data, wanted := w.wanted[path]
	if wanted {
		err = files.Write(path, data, files.WriteOptions{TempDir: w.dirs.Temp(), Fleeting: true})
	}
	if !wanted || err != nil { // no evidence is better than what is no longer true
		if failure := os.Remove(path); err == nil && !errors.Is(failure, fs.ErrNotExist) {
			err = failure
		}
	}
	delete(w.stale, path)
	if err != nil {
		w.stale[path] = true
	}
	return err
}

// Changed takes note of a path that a watch on the evidence folder has reported.
func (w *Writer) Changed(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	suspects := []string{path}
	if path == w.dirs.Evidence() {
		suspects = slices.Collect(maps.Keys(w.wanted))
	}
	for _, path := range suspects {
		if w.wanted[path] == nil {
			continue
		}
		if _, err := os.Lstat(path); err != nil {
			w.stale[path] = true
			w.repairIn(DeletionPause)
		}
	}
}

func (w *Writer) repairIn(pause time.Duration) {
	if w.later == nil {
		w.later = time.AfterFunc(pause, w.repair)
	}
}

func (w *Writer) repair() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.later = nil
	pause := w.backoff.Try(func() (err error) {
		for _, path := range slices.Sorted(maps.Keys(w.stale)) {
			err = cmp.Or(err, w.write(path))
		}
		return err
	})
	if pause > 0 {
		w.repairIn(pause)
	}
}
