package hookinstaller

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// Purge removes agentlight's state: sessions, marks, inbox, logs and paired devices.
// Settings stay, and so does whatever hooks that are still installed need.
func (in *Installer) Purge() error {
	if files.Same(in.dirs.State, in.env.Home) {
		return errors.New("AGENTLIGHT_HOME is your home folder, where our files cannot be told from yours; nothing was purged")
	}
	locks := filepath.Dir(in.dirs.Lock("any"))
	var madeForSetup []string
	err := receiptEdit(in.dirs, func(book *receiptBook) error {
		if book.Setup != nil && len(book.Installs)+len(book.Setup.Programs) == 0 {
			madeForSetup, book.Setup = book.Setup.Folders, nil
		}
		entries, err := os.ReadDir(in.dirs.State)
		for _, entry := range entries {
			if path := filepath.Join(in.dirs.State, entry.Name()); path != locks && in.purges(path, book.needed()) {
				err = errors.Join(err, removeTree(path))
			}
		}
		err = errors.Join(err, removeTree(in.dirs.Devices()), removeTree(in.dirs.Devices()+".damaged"))
		removeFreeLocks(locks)
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot empty %s: %w", paths.Short(in.dirs.State), err)
	}
	removeIfEmpty(locks)
	if in.dirs.State != in.dirs.Config {
		removeIfEmpty(in.dirs.Data, in.dirs.State, in.dirs.Config) // the daemon makes the last, to watch it
	}
	slices.Reverse(madeForSetup) // children first
	removeIfEmpty(madeForSetup...)
	return nil
}

func (in *Installer) purges(path string, installed bool) bool {
	switch name := filepath.Base(path); {
	case path == filepath.Dir(in.dirs.Hook()): // inside the state folder on Windows
		return false
	case name == receiptsName, name == backupsName:
		return !installed && in.dirs.State != in.dirs.Config
	default: // a folder that AGENTLIGHT_HOME names may hold more than our state
		return in.dirs.State != in.dirs.Config || paths.IsEntry(name)
	}
}

// removeFreeLocks spares the lock of a daemon that runs, or a second could start.
func removeFreeLocks(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > 0 {
			continue
		}
		if release, err := files.Lock(path, 0); err == nil {
			release()
			_ = os.Remove(path)
		}
	}
}
