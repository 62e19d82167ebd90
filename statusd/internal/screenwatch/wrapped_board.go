package screenwatch

import (
	"reflect"
	"sync"
	"time"

	"agentlight/internal/status"
	"agentlight/statusd/internal/evidence"
)

// diskWait is the longest that a hung disk may keep the user from their prompt.
const diskWait = time.Second

// board is this wrapper's evidence: at most one sighting from each source.
type board struct {
	writer evidence.Writer

	mu     sync.Mutex
	latest map[status.Source]*evidence.Observation
	hidden bool
}

// put writes s, or withdraws the last one if s is nil.
func (b *board) put(source status.Source, s *evidence.Observation) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !reflect.DeepEqual(b.latest[source], s) {
		b.latest[source] = s
		b.write(source)
	}
}

// hide takes all sightings off the disk, or puts them back.
func (b *board) hide(hidden bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		b.mu.Lock()
		defer b.mu.Unlock()
		b.hidden = hidden
		for source := range b.latest {
			b.write(source)
		}
	}()
	select {
	case <-done:
	case <-time.After(diskWait):
	}
}

// write prints no failure, which would land in the middle of the user's
// program. It withdraws the sighting: no word is better than an old one.
func (b *board) write(source status.Source) {
	s := b.latest[source]
	if s == nil || b.hidden || b.writer.Put(string(source), evidence.File{Sighting: s}) != nil {
		_ = b.writer.Remove(string(source))
	}
}
