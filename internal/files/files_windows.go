package files

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

func tryLock(f *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, new(windows.Overlapped))
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return ErrLocked
	}
	return err
}

// unlock does not wait for the close, after which Windows frees a lock at its leisure.
func unlock(f *os.File) {
	_ = windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, new(windows.Overlapped))
}

type handle = syscall.Handle

// open shares the right to delete, unlike syscall.Open. A rename holds that
// right until just after the watch has told of it, and the read would fail.
func open(path string) (handle, error) {
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return syscall.InvalidHandle, err
	}
	const share = syscall.FILE_SHARE_READ | syscall.FILE_SHARE_WRITE | syscall.FILE_SHARE_DELETE
	const foldersToo = syscall.FILE_FLAG_BACKUP_SEMANTICS
	return syscall.CreateFile(name, syscall.GENERIC_READ, share, nil, syscall.OPEN_EXISTING, foldersToo, 0)
}

// rename retries briefly: Windows refuses to replace a file while a reader or
// a virus scanner has it open.
func rename(from, to string) error {
	for pause := time.Millisecond; ; pause *= 2 {
		err := os.Rename(from, to)
		busy := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !busy || pause > 128*time.Millisecond {
			return err
		}
		time.Sleep(pause)
	}
}

// keepOwner has nothing to do: a new file inherits its folder's access list.
func keepOwner(string, fs.FileInfo) error { return nil }

// Borrowed is false: an elevated process still belongs to its user.
func Borrowed(string, string) bool { return false }

func hardLinked(path string, _ fs.FileInfo) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	var info syscall.ByHandleFileInformation
	return syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &info) == nil && info.NumberOfLinks > 1
}

func isFull(err error) bool {
	return errors.Is(err, windows.ERROR_DISK_FULL) || errors.Is(err, windows.ERROR_HANDLE_DISK_FULL)
}

// Full reports whether the folder's disk has no room for this user to add a file.
func Full(dir string) bool {
	const cluster = 4096
	var free uint64
	name, err := windows.UTF16PtrFromString(dir)
	return err == nil && windows.GetDiskFreeSpaceEx(name, &free, nil, nil) == nil && free < cluster
}

// MaxOpen is how many files this process may have open.
func MaxOpen() int { return math.MaxInt32 }

// create opens a private file, and makes it if need be.
func create(path string, flags int) (*os.File, error) {
	return os.OpenFile(path, flags|os.O_CREATE, 0o600)
}
