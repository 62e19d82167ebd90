//go:build unix

package files

import (
	"io/fs"
	"os"
	"strconv"
	"syscall"
)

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
