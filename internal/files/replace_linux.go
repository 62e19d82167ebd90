package files

import (
	"os"

	"golang.org/x/sys/unix"
)

// replace swaps the two files and deletes the old one. A rename over a file
// makes ext4 write the new one out first, and the next hook waits for that.
func replace(from, to string) error {
	if unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE) != nil {
		return os.Rename(from, to) // nothing to swap with, or a file system that cannot
	}
	_ = unix.Unlink(from) // the new content is in place whatever happens to the old
	return nil
}
