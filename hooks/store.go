package hooks

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/status"
)

const maxRecordSize = 256 << 10

// The ways in which a record can be there and yet unusable.
var (
	ErrNewer   = errors.New("written by a newer agentlight")
	ErrCorrupt = errors.New("not a status record")
)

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

// Retire deletes a record unless it was written since it was last seen at updated.
func (s Store) Retire(id string, updated Millis) error {
	lockID := id
	if r, err := s.Read(id); err == nil {
		lockID = status.ID(r.Agent, r.Session)
	}
	release, err := s.lock(lockID, 0)
	if err != nil {
		return err
	}
	err = s.remove(id, updated)
	release() // first, since Windows deletes no open file
	s.dropLock(lockID)
	return err
}

func (s Store) remove(id string, updated Millis) error {
	switch r, err := s.Read(id); {
	case err == nil && r.Updated != updated:
		return nil
	case err == nil:
		s.keepLastEvent(r)
	case !errors.Is(err, ErrCorrupt):
		return err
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
