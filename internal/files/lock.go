package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// ErrLocked means that someone else kept the lock for the whole wait.
var ErrLocked = errors.New("locked by another process")

// Lock locks the file at path, creating it and its folder if need be, and
// returns the function that unlocks it. A wait of 0 tries once. The system drops
// a lock when its holder dies, so none is ever stale.
func Lock(path string, wait time.Duration) (release func(), err error) {
	var f *os.File
	err = InFolder(filepath.Dir(path), func() (err error) {
		f, err = create(path, os.O_RDWR)
		return err
	})
	if err != nil {
		return nil, err
	}
	// Neither flock nor LockFileEx takes a time limit.
	deadline := time.Now().Add(wait)
	for pause := 100 * time.Microsecond; ; pause = min(2*pause, 4*time.Millisecond) {
		err := tryLock(f)
		if err == nil {
			return func() { unlock(f); _ = f.Close() }, nil
		}
		if !errors.Is(err, ErrLocked) || !time.Now().Before(deadline) {
			_ = f.Close()
			return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
		}
		time.Sleep(pause)
	}
}
