package statusd

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"agentlight/internal/files"
)

// ErrRunning means that another daemon serves the same state folder.
var ErrRunning = errors.New("agentlight is already running")

const (
	// lockWait outlasts a Running that only tries the lock.
	lockWait = 200 * time.Millisecond
	// renewAfter lets whoever deletes the state folder finish.
	renewAfter = 300 * time.Millisecond
)

func (s *Store) daemonLock() string { return s.dirs.Lock("daemon") }

// Running reports whether a daemon serves this state folder.
func (s *Store) Running() bool {
	if _, err := os.Stat(s.daemonLock()); err != nil {
		return false
	}
	release, err := files.Lock(s.daemonLock(), 0)
	if err == nil {
		release()
	}
	return errors.Is(err, files.ErrLocked)
}

// instanceLock keeps a second daemon from starting.
type instanceLock struct {
	mu      sync.Mutex
	path    string
	release func() // nil once closed
}

func (s *Store) lockDaemon() (*instanceLock, error) {
	release, err := files.Lock(s.daemonLock(), lockWait)
	if errors.Is(err, files.ErrLocked) {
		return nil, ErrRunning
	} else if err != nil {
		return nil, fmt.Errorf("cannot write to the state folder: %w; make it writable, or set AGENTLIGHT_HOME to one that is", err)
	}
	return &instanceLock{path: s.daemonLock(), release: release}, nil
}

// renewSoon takes the lock again if it went with a deleted state folder.
func (l *instanceLock) renewSoon() {
	time.AfterFunc(renewAfter, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.release == nil {
			return
		}
		if again, err := files.Lock(l.path, 0); err == nil {
			l.release()
			l.release = again
		}
	})
}

func (l *instanceLock) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.release()
	l.release = nil
}
