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
			pids := make([]int, len(own))
			for i, id := range own {
				part[i] = t.read(id)
				pids[i] = part[i].record.Process.PID
			}
			for i, stat := range statAll(t.Processes, pids) {
				part[i].process = &stat
			}
		})
	}
	readers.Wait()
	for i := range results {
		if r := results[i]; r.process != nil && r.record.Process.PID != 0 {
			t.stats.known[r.record.Process.PID] = *r.process
		}
		t.takeRecord(results[i])
	}
}

// readResult is the outcome of reading a record's file.
type readResult struct {
	id      string
	record  hooks.Record
	err     error
	process *statResult // nil unless it was read along
}

func (t *Table) read(id string) readResult {
	record, err := t.records.Read(id)
	return readResult{id: id, record: record.SeenFrom(t.Namespace), err: err}
}

func (t *Table) loadRecord(id string) { t.takeRecord(t.read(id)) }

func (t *Table) takeRecord(r readResult) {
	e := t.touch(r.id)
	switch {
	case r.err == nil:
		if e.written == nil || e.written.Process != r.record.Process {
			t.searchAgain = t.searchAgain || len(t.homes) > 0 && (r.record.Place != "" || e.found != nil && e.found.Process != r.record.Process)
		}
		e.written, e.damagedAt = &r.record, time.Time{}
	case errors.Is(r.err, hooks.ErrCorrupt):
		if info, err := os.Stat(t.records.Path(r.id)); err == nil {
			e.damagedAt = info.ModTime()
		}
		e.written = nil
	case errors.Is(r.err, fs.ErrNotExist), errors.Is(r.err, hooks.ErrNewer):
		e.written, e.damagedAt = nil, time.Time{}
	default:
		t.unreadable(r.err)
	}
}
