package statusd

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"agentlight/internal/files"
)

// ErrRunning means that another daemon serves the same state folder.
var ErrRunning = errors.New("agentlight is already running")

const (
	// lockWait outlasts a Running that only tries the lock.
	lockWait = 200 * time.Millisecond
	quitWait = 10 * time.Second
)

func (s *Store) daemonLock() string { return s.dirs.Lock("daemon") }

// quitLock is held by a process that wants the daemon to end, so no wish outlives its maker.
func (s *Store) quitLock() string { return s.dirs.Lock("quit") }

// Running reports whether a daemon serves this state folder.
func (s *Store) Running() bool { return held(s.daemonLock()) }

func held(lock string) bool {
	if _, err := os.Stat(lock); err != nil {
		return false
	}
	release, err := files.Lock(lock, 0)
	if err == nil {
		release()
	}
	return errors.Is(err, files.ErrLocked)
}

// Quit ends the tray or daemon that serves the store, and reports whether there was one.
func Quit(s *Store) (bool, error) {
	if !s.Running() {
		return false, nil
	}
	release, err := files.Lock(s.quitLock(), quitWait)
	if err != nil {
		return true, fmt.Errorf("cannot ask agentlight to quit: %w", err)
	}
	defer release()
	for deadline := time.Now().Add(quitWait); s.Running(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return true, fmt.Errorf("agentlight did not quit within %v; it may be suspended or an older release, so end its process", quitWait)
		}
		_ = os.Chtimes(s.quitLock(), time.Time{}, time.Now()) // the daemon watches the file
	}
	return true, nil
}

// instanceLock keeps a second daemon from starting.
type instanceLock struct {
	path    string
	release func()
}

func (s *Store) lockDaemon() (*instanceLock, error) {
	release, err := files.Lock(s.daemonLock(), lockWait)
	if errors.Is(err, files.ErrLocked) {
		return nil, ErrRunning
	} else if err != nil {
		return nil, fmt.Errorf("cannot write to the state folder: %w; make it writable, or set AGENTLIGHT_HOME to one that is", err)
	}
	if runtime.GOOS == "darwin" { // the folder above cannot be watched there, so the first setting would show late
		_ = os.MkdirAll(s.dirs.Config, 0o700)
	}
	// On a full disk, Quit could not make its file.
	if made, err := files.Lock(s.quitLock(), 0); err == nil {
		made()
	}
	return &instanceLock{path: s.daemonLock(), release: release}, nil
}

// renew takes the lock again if it went with a deleted state folder, and reports whether it did.
func (l *instanceLock) renew() bool {
	again, err := files.Lock(l.path, 0)
	if err == nil {
		l.release()
		l.release = again
	}
	return err == nil
}
