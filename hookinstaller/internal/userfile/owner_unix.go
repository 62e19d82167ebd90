//go:build unix

package userfile

import (
	"io/fs"
	"os"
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
