package hooks

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
)

const (
	lockWait      = 700 * time.Millisecond
	maxRecordSize = 256 << 10
)

// The ways in which a record can be there and yet unusable.
var (
	ErrNewer   = errors.New("written by a newer agentlight")
	ErrCorrupt = errors.New("not a status record")
)

// Dirs names the folders for settings, state and the installed hook.
type Dirs = paths.Dirs

// Store is the folder of status records.
type Store struct{ dirs paths.Dirs }

// NewStore returns the store in the given state folder.
func NewStore(dirs paths.Dirs) Store { return Store{dirs: dirs} }

// Path is where the record with this id is kept. An id is an agent's name and a
// hash, so nothing that an agent sends becomes part of a path.
func (s Store) Path(id string) string { return filepath.Join(s.dirs.Sessions(), id+".json") }

// IDOf is the reverse of Path. It returns false for a file that is no record's.
func IDOf(path string) (string, bool) {
	id, ok := strings.CutSuffix(filepath.Base(path), ".json")
	return id, ok && id != "" && id[0] != '.'
}

// Read returns one record.
func (s Store) Read(id string) (Record, error) {
	path := s.Path(id)
	data, err := files.Read(path, maxRecordSize)
	if err != nil {
		return Record{}, err
	}
	r, ok := decodeRecord(data)
	switch {
	case r.Version > recordVersion:
		err = ErrNewer
	case !ok || r.Version < 1 || r.ID() != id:
		err = ErrCorrupt
	default:
		return r, nil
	}
	return Record{}, &fs.PathError{Op: "read", Path: path, Err: err}
}

// lock takes one of sixteen locks, by the id's last digit. A lock for each
// session could never be deleted safely.
func (s Store) lock(id string, wait time.Duration) (func(), error) {
	return files.Lock(s.dirs.Lock("sessions-"+id[len(id)-1:]), wait)
}

// update changes a session's record, which starts empty if there is none.
// change returns false to leave things as they are.
func (s Store) update(agent, session string, now Millis, change func(r *Record, isNew bool) bool) error {
	id := Record{Agent: agent, Session: session}.ID()
	// A holder that was stopped must not freeze the light: go on without the lock.
	release, lockErr := s.lock(id, lockWait)
	if lockErr == nil {
		defer release()
	}
	r, err := s.Read(id)
	if errors.Is(err, ErrNewer) {
		return err
	}
	isNew := err != nil
	if isNew {
		r = Record{Version: recordVersion, Agent: agent, Session: session, Salt: rand.Uint32(), Started: now}
	}
	if !change(&r, isNew) {
		return lockErr
	}
	r.Updated = now
	return errors.Join(lockErr, files.Write(s.Path(id), r.encode(), files.WriteOptions{TempDir: s.dirs.Temp(), Fleeting: true}))
}

// Retire deletes a record unless it was written since it was last seen at updated.
func (s Store) Retire(id string, updated Millis) error {
	release, err := s.lock(id, 0)
	if err != nil {
		return err
	}
	defer release()
	if r, err := s.Read(id); err == nil {
		if r.Updated != updated {
			return nil
		}
		s.keepLastEvent(r)
	}
	return os.Remove(s.Path(id))
}

func (s Store) lastEventPath(agent string) string {
	return filepath.Join(s.dirs.Path(paths.LastEvents), agent)
}

func (s Store) retiredEvent(agent string) Millis {
	data, _ := files.Read(s.lastEventPath(agent), maxRecordSize)
	at, _ := strconv.ParseInt(string(data), 10, 64)
	return Millis(at)
}

// keepLastEvent lets doctor tell, after the record is gone, that the hooks work.
func (s Store) keepLastEvent(r Record) {
	if _, known := Find(r.Agent); known && !r.Reported() && r.Updated > s.retiredEvent(r.Agent) {
		_ = files.Write(s.lastEventPath(r.Agent), strconv.AppendInt(nil, int64(r.Updated), 10),
			files.WriteOptions{TempDir: s.dirs.Temp()})
	}
}

// LastEvents returns when each agent's hooks last wrote, for those that ever did.
func (s Store) LastEvents() map[string]time.Time {
	last := map[string]time.Time{}
	note := func(agent string, at Millis) {
		if at.Time().After(last[agent]) {
			last[agent] = at.Time()
		}
	}
	for _, agent := range Agents() {
		note(agent.Name, s.retiredEvent(agent.Name))
	}
	entries, _ := os.ReadDir(s.dirs.Sessions())
	for _, entry := range entries {
		if id, ok := IDOf(entry.Name()); ok {
			if r, err := s.Read(id); err == nil && !r.Reported() {
				note(r.Agent, r.Updated)
			}
		}
	}
	return last
}
