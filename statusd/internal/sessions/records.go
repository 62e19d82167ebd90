package sessions

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
)

func (t *Table) loadRecords() {
	var ids []string
	files, err := os.ReadDir(t.Dirs.Sessions())
	t.unreadable(err)
	for _, file := range files {
		if id, ok := hooks.IDOf(file.Name()); ok {
			ids = append(ids, id)
		}
	}
	for id, e := range t.entries {
		if e.written != nil {
			ids = append(ids, id) // it may have gone
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	// System calls are most of the cost of a first read, so a large folder is read on several cores.
	results := make([]readResult, len(ids))
	var readers sync.WaitGroup
	for part := range slices.Chunk(results, max(64, 1+len(ids)/min(runtime.GOMAXPROCS(0), 4))) {
		own := ids[:len(part)]
		ids = ids[len(part):]
		readers.Go(func() {
			for i, id := range own {
				part[i] = t.read(id)
				part[i].alive = part[i].record.Process.AliveIn(t.Processes)
			}
		})
	}
	readers.Wait()
	t.checked = make(map[proc.ID]bool, len(results))
	for i := range results {
		t.checked[results[i].record.Process] = results[i].alive
		t.take(results[i])
	}
}

// readResult is the outcome of reading a record's file.
type readResult struct {
	id     string
	record hooks.Record
	err    error
	alive  bool
}

func (t *Table) read(id string) readResult {
	record, err := t.records.Read(id)
	return readResult{id: id, record: record, err: err}
}

func (t *Table) loadRecord(id string) { t.take(t.read(id)) }

func (t *Table) take(r readResult) {
	e := t.touch(r.id)
	switch {
	case r.err == nil:
		e.written, e.damaged = &r.record, time.Time{}
	case errors.Is(r.err, hooks.ErrCorrupt):
		if info, err := os.Stat(t.records.Path(r.id)); err == nil {
			e.damaged = info.ModTime()
		}
		e.written = nil
	case errors.Is(r.err, fs.ErrNotExist), errors.Is(r.err, hooks.ErrNewer):
		e.written, e.damaged = nil, time.Time{}
	default:
		t.unreadable(r.err)
	}
}
