package watch

import (
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"golang.org/x/sys/unix"
)

// Inotify offers what fsnotify lacks: events for reads, and watches that fire
// once. A lasting watch on a busy terminal would wake us at every write.
// A nil Inotify refuses every watch.
type Inotify struct {
	fd   int
	file *os.File

	mu      sync.Mutex
	watches map[int]inotifyWatch // nil once closed
}

type inotifyWatch struct {
	once bool
	fire func(name string)
}

// NewInotify returns an Inotify with nothing to watch.
func NewInotify() (*Inotify, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, err
	}
	in := &Inotify{fd: fd, file: os.NewFile(uintptr(fd), "inotify"), watches: map[int]inotifyWatch{}}
	go in.drain()
	return in, nil
}

// Add calls fire for each event in mask, or with IN_ONESHOT for the first. It
// replaces an earlier watch of that file. name is the entry in a watched folder,
// and is empty if events were lost.
func (in *Inotify) Add(path string, mask uint32, fire func(name string)) (id int, err error) {
	if in == nil {
		return 0, os.ErrInvalid
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.watches == nil {
		return 0, os.ErrClosed
	}
	id, err = unix.InotifyAddWatch(in.fd, path, mask)
	if errors.Is(err, unix.ENOSPC) {
		return 0, errUsedUp
	} else if err != nil {
		return 0, &os.PathError{Op: "watch", Path: path, Err: err}
	}
	in.watches[id] = inotifyWatch{once: mask&unix.IN_ONESHOT != 0, fire: fire}
	return id, nil
}

// Remove ends a watch, if it has not ended by itself.
func (in *Inotify) Remove(id int) {
	if in == nil {
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if _, on := in.watches[id]; on {
		_, _ = unix.InotifyRmWatch(in.fd, uint32(id)) // it may have gone with its file
		delete(in.watches, id)
	}
}

// Close ends all watches.
func (in *Inotify) Close() {
	if in == nil {
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.watches = nil
	_ = in.file.Close()
}

func (in *Inotify) drain() {
	var buffer [4096]byte
	for {
		size, err := in.file.Read(buffer[:])
		if err != nil {
			return
		}
		// An event is its watch, mask, cookie and name's length, and then the name.
		for events := buffer[:size]; len(events) >= unix.SizeofInotifyEvent; {
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[12:])
			id, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			for _, w := range in.take(int(id), mask) {
				w.fire(unix.ByteSliceToString(events[unix.SizeofInotifyEvent:end]))
			}
			events = events[end:]
		}
	}
}

// take returns the watches that an event concerns, which after an overflow is all of them.
func (in *Inotify) take(id int, mask uint32) (hit []inotifyWatch) {
	in.mu.Lock()
	defer in.mu.Unlock()
	ids := []int{id}
	if mask&unix.IN_Q_OVERFLOW != 0 {
		ids = slices.Collect(maps.Keys(in.watches))
	}
	for _, id := range ids {
		if w, on := in.watches[id]; on {
			hit = append(hit, w)
			if w.once {
				delete(in.watches, id)
			}
		}
	}
	return hit
}
