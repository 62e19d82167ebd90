package hooks

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/status"
)

const (
	lockWait = 700 * time.Millisecond
	// heldUp is how long a hook may take before another may have gone past its lock.
	heldUp = lockWait / 2
)

var errOvertaken = errors.New("other hooks kept changing the record")

// claim says whose a conversation's record is, as seen by the process that has an event for it.
type claim int

const (
	ours   claim = iota
	vacant       // its process has left
	taken        // the conversation is open in another process too
)

// edit is one change to a session's record.
type edit struct {
	agent, session string
	place          string // see Record.Place
	at             time.Time
	claim          func(Record) claim
	// change returns false to leave things as they are. slow says that later events may have come first.
	change func(r *Record, isNew, slow bool) bool
}

// slow needs a time from time.Now, which != tells from others: only the monotonic clock tells a delay from a clock that was set.
func (e edit) slow() bool { return e.at != e.at.Round(0) && time.Since(e.at) > heldUp }

// lock takes the lock of one conversation, so that a stuck hook delays no other.
func (s Store) lock(id string, wait time.Duration) (func(), error) {
	return files.Lock(s.dirs.Lock(id), wait)
}

// dropLock deletes a lock's file. Whoever still holds it excludes nobody any more.
func (s Store) dropLock(id string) { _ = os.Remove(s.dirs.Lock(id)) }

// update applies an edit to its record, which starts empty if there is none.
func (s Store) update(e edit) error {
	id := status.ID(e.agent, e.session)
	release, lockErr := s.lock(id, lockWait)
	if lockErr == nil {
		defer release()
	} else {
		// The holder was stopped. Go on without it, and spare later hooks the wait.
		s.dropLock(id)
	}
	err := errOvertaken
	for try := 0; try < 3 && errors.Is(err, errOvertaken); try++ {
		err = s.tryUpdate(e)
	}
	return errors.Join(lockErr, err)
}

func (s Store) tryUpdate(e edit) error {
	r, isNew, err := s.find(e)
	if err != nil {
		return err
	}
	before := r.canonical()
	if isNew {
		r.Version, r.Salt, r.Started = recordVersion, rand.Uint32(), MillisOf(e.at)
	}
	slow := e.slow()
	if !e.change(&r, isNew, slow) {
		if isNew {
			s.dropLock(r.ID()) // no Retire would
		}
		return nil
	}
	if now := MillisOf(e.at); slow {
		r.Updated = max(r.Updated, now)
	} else {
		r.Updated = now
	}
	return files.Write(s.Path(r.ID()), r.encode(), files.WriteOptions{
		TempDir: s.dirs.Temp(), Fleeting: true,
		BeforeRename: func(string) error {
			if !e.slow() {
				return nil
			}
			current, _, err := s.find(e)
			if err == nil && current.canonical() != before {
				return errOvertaken
			}
			return err
		},
	})
}

// canonical is equal for two reads of one file. Pane's order is random, and it changes only with the process.
func (r Record) canonical() string {
	r.Pane = nil
	return string(r.encode())
}

// find returns the record that an edit is for: the one under the session's usual
// id if it is ours or vacant, and else the one of the edit's own place.
func (s Store) find(e edit) (r Record, isNew bool, err error) {
	usual, usualIsNew, err := s.readOrNew(Record{Agent: e.agent, Session: e.session})
	if err != nil {
		return Record{}, false, err
	}
	whose := taken
	if usualIsNew {
		whose = vacant
	} else if usual.Session == e.session && usual.Place == "" {
		whose = e.claim(usual)
	}
	if whose == ours {
		return usual, false, nil
	}
	own, ownIsNew, err := s.readOrNew(Record{Agent: e.agent, Session: e.session, Place: e.place})
	if err == nil && ownIsNew && whose == vacant {
		return usual, usualIsNew, nil
	}
	return own, ownIsNew, err
}

// readOrNew returns blank if its file is missing or damaged. One that merely
// cannot be read now may hold an open request, and is not replaced.
func (s Store) readOrNew(blank Record) (r Record, isNew bool, err error) {
	r, err = s.Read(blank.ID())
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrCorrupt) {
		return blank, true, nil
	}
	return r, false, err
}
