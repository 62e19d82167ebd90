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

func (b *Board) loadRecords() {
	var ids []string
	files, _ := os.ReadDir(b.Dirs.Sessions())
	for _, file := range files {
		if id, ok := hooks.IDOf(file.Name()); ok {
			ids = append(ids, id)
		}
	}
	for id, e := range b.entries {
		if e.written != nil {
			ids = append(ids, id) // it may have gone
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	// System calls are most of a first look, so a large folder is read on several cores.
	readings := make([]reading, len(ids))
	var readers sync.WaitGroup
	for part := range slices.Chunk(readings, max(64, 1+len(ids)/min(runtime.GOMAXPROCS(0), 4))) {
		own := ids[:len(part)]
		ids = ids[len(part):]
		readers.Go(func() {
			for i, id := range own {
				part[i] = b.read(id)
				part[i].alive = part[i].record.Process.AliveIn(b.Processes)
			}
		})
	}
	readers.Wait()
	b.checked = make(map[proc.ID]bool, len(readings))
	for i := range readings {
		b.checked[readings[i].record.Process] = readings[i].alive
		b.take(readings[i])
	}
}

// reading is one look at a record's file.
type reading struct {
	id     string
	record hooks.Record
	err    error
	alive  bool
}

func (b *Board) read(id string) reading {
	record, err := b.records.Read(id)
	return reading{id: id, record: record, err: err}
}

func (b *Board) loadRecord(id string) { b.take(b.read(id)) }

func (b *Board) take(r reading) {
	e := b.touch(r.id)
	switch {
	case r.err == nil:
		e.written, e.damaged = &r.record, time.Time{}
	case errors.Is(r.err, hooks.ErrCorrupt):
		if info, err := os.Stat(b.records.Path(r.id)); err == nil {
			e.damaged = info.ModTime()
		}
		e.written = nil
	case errors.Is(r.err, fs.ErrNotExist), errors.Is(r.err, hooks.ErrNewer):
		e.written, e.damaged = nil, time.Time{}
	}
	// After any other error the last reading stands: Windows refuses a file that is being replaced.
}
