package files

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"agentlight/internal/advice"
)

const (
	// MaxUserFile is the largest file that is read.
	MaxUserFile = 4 << 20
	maxLinks    = 40
)

// The ways in which a file can resist a change.
var (
	ErrChanged  = errors.New("another program keeps changing it")
	ErrReadOnly = errors.New("the file is read-only")
	ErrTooLarge = fmt.Errorf("it would be larger than %d MiB, which is the most that agentlight reads", MaxUserFile>>20)
	ErrMounted  = advice.New("the file is a mount point (a bind mount, as into a container), so it cannot be replaced", "mount its folder instead")
)

// Content is a file's bytes, or its absence.
type Content struct {
	Data   []byte
	Exists bool
}

// Equal tells an empty file from a missing one.
func (c Content) Equal(other Content) bool {
	return c.Exists == other.Exists && bytes.Equal(c.Data, other.Data)
}

// UserFile is a file that the user or another program owns, as it was when read.
// Replacing it keeps links, mode and owner, and never overwrites a later change.
type UserFile struct {
	Content
	Target string // the path with links followed
	info   fs.FileInfo
}

// ReadUserFile reads the file at path, which need not exist.
func ReadUserFile(path string) (UserFile, error) {
	target, err := Follow(path)
	if err != nil {
		return UserFile{}, err
	}
	f := UserFile{Target: target}
	f.info, err = os.Stat(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return f, err
	case !f.info.Mode().IsRegular():
		return f, errors.New("not a regular file")
	case f.info.Size() > MaxUserFile:
		return f, fmt.Errorf("larger than %d MiB", MaxUserFile>>20)
	}
	f.Data, err = os.ReadFile(target)
	f.Exists = true
	return f, err
}

// Follow returns where a link leads, also if its target is yet to be made.
func Follow(path string) (string, error) {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // not a link; Stat reports anything worse
		}
		if !filepath.IsAbs(target) {
			// A ".." counts from the folder's real place.
			folder, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return "", errors.New("its links form a loop")
}

// Writable refuses a file that its owner has locked, which a rename would ignore.
func (f UserFile) Writable() error {
	if f.info != nil && f.info.Mode().Perm()&0o200 == 0 {
		return ErrReadOnly
	}
	return nil
}

// Replace writes or removes the file, if it still is what was read.
func (f UserFile) Replace(with Content) error {
	if err := f.Writable(); err != nil {
		return err
	}
	if len(with.Data) > MaxUserFile {
		return ErrTooLarge
	}
	err := f.replace(with)
	if errors.Is(err, syscall.EBUSY) {
		return ErrMounted
	}
	return err
}

func (f UserFile) replace(with Content) error {
	if !with.Exists || f.Exists && hardLinked(f.Target, f.info) {
		if err := f.unchanged(); err != nil {
			return err
		} else if with.Exists {
			return f.overwrite(with.Data)
		}
		return os.Remove(f.Target)
	}
	options := WriteOptions{Durable: true, BeforeRename: func(temp string) error {
		if f.Exists {
			if err := keepOwner(temp, f.info); err != nil {
				return err
			}
		}
		return f.unchanged()
	}}
	if f.Exists {
		options.Mode = f.info.Mode().Perm()
	}
	return Write(f.Target, with.Data, options)
}

// overwrite writes in place, since a rename would part the file from its other
// names. The file grows first, so that a full disk leaves it as it was.
func (f UserFile) overwrite(data []byte) error {
	file, err := os.OpenFile(f.Target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	old := len(f.Data)
	if _, err := file.WriteAt(bytes.Repeat([]byte{'\n'}, max(len(data)-old, 0)), int64(old)); err != nil {
		return errors.Join(err, file.Truncate(int64(old)))
	}
	_, err = file.WriteAt(data, 0)
	return errors.Join(err, file.Truncate(int64(len(data))), file.Sync())
}

func (f UserFile) unchanged() error {
	now, err := ReadUserFile(f.Target)
	if err == nil && (!now.Equal(f.Content) || now.Target != f.Target) {
		return ErrChanged
	}
	return err
}
