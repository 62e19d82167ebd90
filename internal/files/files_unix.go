//go:build unix

package files

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"strconv"
	"syscall"
)

func tryLock(f *os.File) error {
	err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) || errors.Is(err, syscall.EINTR) {
		return ErrLocked
	}
	return err
}

// unlock does not wait for the close: a child between fork and exec shares the descriptor.
func unlock(f *os.File) { _ = syscall.Flock(int(f.Fd()), syscall.LOCK_UN) }

type handle = int

func open(path string) (handle, error) {
	return syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
}

// create opens a private file, and makes it if need be. os.OpenFile would first set up the runtime's poller.
func create(path string, flags int) (*os.File, error) {
	fd, err := retried(func() (int, error) { return syscall.Open(path, flags|syscall.O_CREAT|syscall.O_CLOEXEC, 0o600) })
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}

func rename(from, to string) error { return os.Rename(from, to) }

// keepOwner matters under sudo, which would hand the user's file to root. Anyone
// else can at most keep the group, and need not.
func keepOwner(temp string, old fs.FileInfo) error {
	stat, ok := old.Sys().(*syscall.Stat_t)
	if !ok {
		return nil
	}
	err := os.Chown(temp, int(stat.Uid), int(stat.Gid))
	if int(stat.Uid) == os.Geteuid() {
		return nil
	}
	return err
}

// Borrowed reports whether folder belongs to the user with that id, and this process to another.
func Borrowed(folder, uid string) bool {
	info, err := os.Stat(folder)
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && strconv.Itoa(int(stat.Uid)) == uid && int(stat.Uid) != os.Geteuid()
}

func hardLinked(_ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}

func isFull(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) }

// Full reports whether the folder's disk has no room for this user to add a file.
func Full(dir string) bool {
	var disk syscall.Statfs_t
	if syscall.Statfs(dir, &disk) != nil {
		return false
	}
	if os.Geteuid() == 0 {
		disk.Bavail = disk.Bfree
	}
	// A file system without such a limit gives its total as 0.
	return disk.Blocks > 0 && disk.Bavail == 0 || disk.Files > 0 && disk.Ffree == 0
}

// MaxOpen is how many files this process may have open.
func MaxOpen() int {
	limit := syscall.Rlimit{Cur: math.MaxInt32}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)
	return int(min(limit.Cur, math.MaxInt32))
}
