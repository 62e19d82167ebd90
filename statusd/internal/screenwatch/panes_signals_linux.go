package screenwatch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"agentlight/internal/advice"
	"agentlight/internal/retry"
	"agentlight/internal/watch"
)

// polled is false: the kernel says when a terminal appears, and when one is written to.
const polled = false

const (
	// sharedPace is the least time between two reports of output on /dev/tty.
	sharedPace = time.Second
	nextWrite  = unix.IN_MODIFY | unix.IN_ONESHOT
)

// signals reports terminals that come or go, and output in them.
type signals struct {
	stop    func()
	opened  chan struct{} // a terminal came or went
	written chan struct{} // something wrote to /dev/tty

	mu      sync.Mutex
	inotify *watch.Inotify // nil until the system grants one
	ttys    map[string]bool
	armed   map[chan struct{}]int // each pane's latest watch
	hearing bool                  // a watch on /dev/tty is on, or about to be
}

// newSignals polls for as long as the system refuses to watch the terminals.
func newSignals(report retry.Report) *signals {
	s := &signals{
		armed: map[chan struct{}]int{}, ttys: map[string]bool{}, opened: make(chan struct{}, 1), written: make(chan struct{}, 1),
	}
	ctx, cancel := context.WithCancel(context.Background())
	var polling sync.WaitGroup
	s.stop = func() { cancel(); polling.Wait() }
	if err := s.connect(); err != nil {
		report(advice.With(fmt.Errorf("cannot watch terminals, so they are read every %v: %w", pollEvery, err), "raise the limits in fs.inotify"))
		polling.Go(func() {
			defer report(nil)
			for err != nil && retry.Sleep(ctx, pollEvery) {
				err = s.connect()
				s.cameOrWent("")
			}
		})
	}
	return s
}

func (s *signals) connect() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inotify == nil {
		s.inotify, err = watch.NewInotify()
	}
	if err == nil {
		_, err = s.inotify.Add("/dev/pts", unix.IN_CREATE|unix.IN_DELETE, s.cameOrWent)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil // a container may have no terminals at all
	}
	return err
}

func (s *signals) terminals() <-chan struct{}  { return s.opened }
func (s *signals) someOutput() <-chan struct{} { return s.written }

func (s *signals) close() {
	s.stop()
	s.inotify.Close()
}

func (s *signals) cameOrWent(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name == "" {
		s.ttys[anyTerminal] = true
	} else {
		s.ttys["/dev/pts/"+name] = true
	}
	watch.Wake(s.opened)
}

// takeTerminals returns the ttys that came or went.
func (s *signals) takeTerminals() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer clear(s.ttys)
	return slices.Collect(maps.Keys(s.ttys))
}

// isOurs reports whether a tty exists and belongs to this user.
func isOurs(tty string) bool {
	var info unix.Stat_t
	return unix.Stat(tty, &info) == nil && int(info.Uid) == os.Getuid()
}

// arm sends on changed after the next output on tty.
func (s *signals) arm(tty string, changed chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id, err := s.inotify.Add(tty, nextWrite, func(string) { watch.Wake(changed) })
	if err != nil {
		time.AfterFunc(pollEvery, func() { watch.Wake(changed) }) // the limit on watches, most likely
	}
	s.armed[changed] = id
	s.hearing = s.hearing || s.hearShared()
}

func (s *signals) forget(changed chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inotify.Remove(s.armed[changed])
	delete(s.armed, changed)
}

// hearShared watches /dev/tty. sudo and ssh prompt through it, and the kernel
// reports such a write on that file, without saying which terminal it reached.
func (s *signals) hearShared() bool {
	_, err := s.inotify.Add("/dev/tty", nextWrite, func(string) {
		// The report comes after the pause, so that it covers what the pause hid.
		time.AfterFunc(sharedPace, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.hearing = len(s.armed) > 0 && s.hearShared()
			watch.Wake(s.written)
		})
	})
	return err == nil
}
