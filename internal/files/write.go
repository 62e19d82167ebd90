package files

import (
	"bytes"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// WriteOptions adjust Write. The zero value writes a private file without a flush.
type WriteOptions struct {
	// TempDir holds the new content until the rename, and must be on the same
	// file system. The default is the file's own folder.
	TempDir string
	// Mode defaults to 0600, and is not subject to the umask.
	Mode fs.FileMode
	// Durable flushes file and folder, so that the content survives a power cut.
	Durable bool
	// Fleeting is for content that means nothing after a power cut, which may leave the file empty.
	// On a full disk it is written over the old content, where there may still be room.
	Fleeting bool
	// BeforeRename sees the finished temporary file and may call the write off.
	BeforeRename func(temp string) error
}

// Write replaces path with data, so that a reader or a crash finds either the
// old content or the new. Missing folders are created with mode 0700.
// A symbolic link at path is replaced, not followed.
func Write(path string, data []byte, o WriteOptions) error {
	if o.TempDir == "" {
		o.TempDir = filepath.Dir(path)
	}
	temp := filepath.Join(o.TempDir, ".agentlight-"+strconv.FormatUint(rand.Uint64(), 36)+".tmp")
	err := InFolder(o.TempDir, func() error { return fill(temp, data, o) })
	if err == nil && o.BeforeRename != nil {
		err = o.BeforeRename(temp)
	}
	move := rename
	if o.Fleeting {
		move = replace
	}
	if err == nil {
		err = InFolder(filepath.Dir(path), func() error { return move(temp, path) })
	}
	if err != nil {
		_ = os.Remove(temp)
		if errno, ok := errors.AsType[syscall.Errno](err); ok { // the temporary name would tell the user nothing
			err = &fs.PathError{Op: "write", Path: path, Err: errno}
		}
		if o.Fleeting {
			return overwrite(path, data, err)
		}
		return err
	}
	if o.Durable {
		syncFolder(filepath.Dir(path))
	}
	return nil
}

// overwrite is the last resort for JSON that cannot be replaced for lack of space.
// Blanks cover the rest of the old content, so that one write does it all.
func overwrite(path string, data []byte, cause error) error {
	// A new time needs no space, and tells whoever watches the folder that a write failed.
	_ = os.Chtimes(filepath.Dir(path), time.Time{}, time.Now())
	if !isFull(cause) {
		return cause
	}
	f, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return cause
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return cause
	}
	// Grow first, with blanks: if that fails half way, the old content still reads whole.
	blanks := func(n int64) []byte { return bytes.Repeat([]byte(" "), int(max(n, 0))) }
	growth := int64(len(data)) - info.Size()
	if _, err := f.WriteAt(blanks(growth), info.Size()); err != nil {
		return cause
	}
	_, err = f.WriteAt(slices.Concat(data, blanks(-growth)), 0)
	return err
}

// InFolder runs do, and if a folder was missing, creates dir and runs it again.
// The usual case costs no extra system call.
func InFolder(dir string, do func() error) error {
	err := do()
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return do()
}

func fill(temp string, data []byte, o WriteOptions) error {
	f, err := create(temp, os.O_WRONLY|os.O_EXCL)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err == nil && o.Mode != 0 {
		err = f.Chmod(o.Mode)
	}
	if err == nil && o.Durable {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// syncFolder is best effort: Windows and some network file systems refuse it.
func syncFolder(dir string) {
	if f, err := os.Open(dir); err == nil {
		_ = f.Sync()
		_ = f.Close()
	}
}
