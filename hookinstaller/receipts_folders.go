package hookinstaller

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// WillCreate notes the folders on the way to dir that are not there yet.
func (b *receiptBook) WillCreate(dir string) { b.addFolders(missing(dir)) }

func missing(dir string) []string {
	var folders []string
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		folders = append(folders, dir)
	}
	return folders
}

func (b *receiptBook) addFolders(folders []string) {
	b.Folders = append(b.Folders, folders...)
	slices.Sort(b.Folders)
	b.Folders = slices.Compact(b.Folders)
}

// dropFolders removes the folders of ours that are empty, children first. One
// that an agent has since filled stays, and so does the one that Save writes through.
func (b *receiptBook) dropFolders() {
	for i, folder := range slices.Backward(b.Folders) {
		if b.needed() && folder == b.dirs.Temp() {
			continue
		}
		if info, err := os.Lstat(folder); err != nil || !info.IsDir() || os.Remove(folder) == nil {
			b.Folders = slices.Delete(b.Folders, i, i+1)
		}
	}
}
