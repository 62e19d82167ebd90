package hookinstaller

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// sweep removes what a killed installer or doctor left. The caller holds the
// installers' lock.
func sweep(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, ".agentlight-") && strings.HasSuffix(name, ".tmp") {
			_ = removeTree(filepath.Join(folder, name))
		}
	}
}

// removeTree is os.RemoveAll, which Wine 8 cannot carry out. It follows no link.
func removeTree(path string) error {
	var err error
	if isFolder(path) {
		entries, _ := os.ReadDir(path) // Remove then says what is wrong
		for _, entry := range entries {
			err = errors.Join(err, removeTree(filepath.Join(path, entry.Name())))
		}
	}
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func removeIfEmpty(folders ...string) {
	for _, folder := range folders {
		if isFolder(folder) {
			_ = os.Remove(folder)
		}
	}
}

// isFolder is false for a link to one.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeDir
}
