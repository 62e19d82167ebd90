package files

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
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
		return err
	}
	if o.Durable {
		syncFolder(filepath.Dir(path))
	}
	return nil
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
	// With O_NONBLOCK, which a regular file ignores, os skips four system calls.
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL|syscall.O_NONBLOCK, 0o600)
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
