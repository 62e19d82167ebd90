package screenwatch

import (
	"encoding/binary"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// polled is false: the kernel says when a terminal appears, and when one is written to.
const polled = false

// sharedPace is the least time between two reports of output on /dev/tty.
const sharedPace = time.Second

// signals uses inotify itself, for IN_ONESHOT: a watch that stayed on would
// queue an event for each write of a noisy pane, and wake us for each.
type signals struct {
	fd      int
	file    *os.File
	folder  int           // the watch on /dev/pts
	opened  chan struct{} // a terminal came or went
	written chan struct{} // something wrote to /dev/tty

	mu      sync.Mutex
	closed  bool
	ttys    map[string]bool
	armed   map[int]chan struct{}
	hearing bool // a watch on /dev/tty is on, or about to be
}

func newSignals() (*signals, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, err
	}
	s := &signals{
		fd: fd, file: os.NewFile(uintptr(fd), "inotify"), armed: map[int]chan struct{}{}, ttys: map[string]bool{},
		opened: make(chan struct{}, 1), written: make(chan struct{}, 1),
	}
	if s.folder, err = unix.InotifyAddWatch(fd, "/dev/pts", unix.IN_CREATE|unix.IN_DELETE); err != nil {
		s.close()
		return nil, &os.PathError{Op: "watch", Path: "/dev/pts", Err: err}
	}
	go s.drain()
	return s, nil
}

func (s *signals) terminals() <-chan struct{}  { return s.opened }
func (s *signals) someOutput() <-chan struct{} { return s.written }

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

func (s *signals) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	_ = s.file.Close()
}

// arm sends on changed after the next output on tty.
func (s *signals) arm(tty string, changed chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.watch(tty, changed) {
		time.AfterFunc(pollEvery, func() { WakePanes(changed) }) // the limit on watches, most likely
	}
	// sudo and ssh prompt through /dev/tty, and the kernel reports such a write
	// on that file, without saying which terminal it reached.
	if !s.hearing {
		s.hearing = s.watch("/dev/tty", s.written)
	}
}

func (s *signals) watch(path string, changed chan struct{}) bool {
	if s.closed {
		return true
	}
	watch, err := unix.InotifyAddWatch(s.fd, path, unix.IN_MODIFY|unix.IN_ONESHOT)
	if err == nil {
		s.armed[watch] = changed
	}
	return err == nil
}

func (s *signals) forget(changed chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for watch, armed := range s.armed {
		if armed == changed {
			_, _ = unix.InotifyRmWatch(s.fd, uint32(watch)) // it may have gone with its terminal
			delete(s.armed, watch)
		}
	}
}

func (s *signals) drain() {
	var buffer [4096]byte
	for {
		size, err := s.file.Read(buffer[:])
		if err != nil {
			return
		}
		// An event is its watch, mask, cookie and name's length, and then the name.
		for events := buffer[:size]; len(events) >= unix.SizeofInotifyEvent; {
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[12:])
			watch, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			s.deliver(int(watch), mask, unix.ByteSliceToString(events[unix.SizeofInotifyEvent:end]))
			events = events[end:]
		}
	}
}

func (s *signals) deliver(watch int, mask uint32, name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case mask&unix.IN_Q_OVERFLOW != 0:
		s.ttys[anyTerminal] = true
		WakePanes(s.opened)
		for watch := range s.armed {
			s.fire(watch)
		}
	case watch == s.folder:
		s.ttys["/dev/pts/"+name] = true
		WakePanes(s.opened)
	case s.armed[watch] != nil:
		s.fire(watch)
	}
}

func (s *signals) fire(watch int) {
	changed := s.armed[watch]
	delete(s.armed, watch)
	if changed != s.written {
		WakePanes(changed)
		return
	}
	// The report comes after the pause, so that it covers what the pause hid.
	time.AfterFunc(sharedPace, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.hearing = len(s.armed) > 0 && s.watch("/dev/tty", s.written)
		WakePanes(s.written)
	})
}
