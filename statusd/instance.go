package statusd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/statusd/internal/link"
)

// ErrRunning means that another daemon serves the same state folder.
var ErrRunning = errors.New("agentlight is already running")

// WhyTaken returns ErrRunning, with the cause and the next step if what runs takes no calls.
func WhyTaken(ctx context.Context, dirs paths.Dirs) error {
	ctx, cancel := context.WithTimeout(ctx, listenWait)
	defer cancel()
	for {
		if conn, err := link.Dial(ctx, dirs.DaemonSocket()); err == nil {
			_ = conn.Close()
			return ErrRunning
		}
		if !retry.Sleep(ctx, 50*time.Millisecond) {
			return fmt.Errorf("%w, but %w", ErrRunning, errTakesNoCalls)
		}
	}
}

var errTakesNoCalls = errors.New("it takes no calls, so it is probably of an older release; quit it from its menu or end its process, then start agentlight again")

// listenWait is how long a daemon that has just started may take to open its socket.
const listenWait = 2 * time.Second

// lockWait outlasts a Running that only tries the lock.
const lockWait = 200 * time.Millisecond

func (s *Store) daemonLock() string { return s.dirs.Lock("daemon") }

// Running reports whether a daemon serves this state folder.
func (s *Store) Running() bool { return isHeld(s.daemonLock()) }

func isHeld(lock string) bool {
	if _, err := os.Stat(lock); err != nil {
		return false
	}
	release, err := files.Lock(lock, 0)
	if err == nil {
		release()
	}
	return errors.Is(err, files.ErrLocked)
}

// instanceLock keeps a second daemon from starting.
type instanceLock struct {
	path    string
	release func()
}

func lockDaemon(ctx context.Context, s *Store) (*instanceLock, error) {
	release, err := files.Lock(s.daemonLock(), lockWait)
	if errors.Is(err, files.ErrLocked) {
		return nil, WhyTaken(ctx, s.dirs)
	} else if err != nil {
		return nil, fmt.Errorf("cannot write to the state folder: %w; make it writable, or set AGENTLIGHT_HOME to one that is", err)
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
