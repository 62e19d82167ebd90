package hookinstaller

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
	"agentlight/internal/statefile"
)

// This file remembers what the installer changed, so that it can be undone.

// The names that this package uses in the state folder.
const (
	receiptsName = "installs.json"
	backupsName  = "backups"
	lockName     = "install"
	lockWait     = 30 * time.Second
)

// receiptBook is installs.json.
type receiptBook struct {
	Version  int              `json:"version"`
	Installs []installReceipt `json:"installs"`
	// Folders did not exist until an install needed them.
	Folders []string `json:"created_folders"`
	// Removed names the agents whose hooks the user took out, so that setup does not put them back.
	Removed []string `json:"removed_agents,omitempty"`
	// Setup is nil until `agentlight setup` has changed something.
	Setup *setupReceipt `json:"setup,omitempty"`

	dirs paths.Dirs
}

// installReceipt is one config with our entries in it.
type installReceipt struct {
	Agent  string `json:"agent"`
	Config string `json:"config"`
	// Original is the digest of the config without our entries, and names its
	// backup. It is empty if there was no such file.
	Original string `json:"original,omitempty"`
	// Written is the digest of the config as we left it.
	Written string `json:"written"`
}

// digestOf identifies a file's content.
func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func file(dirs paths.Dirs) statefile.File[receiptBook] {
	return statefile.File[receiptBook]{Dirs: dirs, Path: filepath.Join(dirs.State, receiptsName), Version: 1}
}

// readReceipts returns the book without a lock. A damaged one reads as empty: our
// entries can still be told by their commands.
func readReceipts(dirs paths.Dirs) (*receiptBook, error) {
	book, err := file(dirs).Read()
	if errors.Is(err, statefile.ErrCorrupt) {
		err = nil
	}
	book.Version, book.dirs = 1, dirs
	return &book, err
}

// receiptEdit runs change while no other installer does. Afterwards it removes what no
// receipt needs any more; with no receipt left, that includes the book itself.
func receiptEdit(dirs paths.Dirs, change func(*receiptBook) error) error {
	lock := dirs.Lock(lockName)
	created := slices.Concat(missing(filepath.Dir(lock)), missing(dirs.Temp()))
	release, err := acquire(lock)
	if err != nil {
		return err
	}
	book, err := readReceipts(dirs)
	if err != nil {
		release()
		return err
	}
	book.addFolders(created)
	err = change(book)
	book.dropBackups()
	book.dropFolders()
	if book.needed() {
		defer release()
		return errors.Join(err, book.Save())
	}
	_ = os.Remove(file(dirs).Path)
	_ = os.Remove(dirs.Lock(receiptsName))
	held := os.Remove(lock) // Windows refuses until the release
	release()
	if held != nil {
		_ = os.Remove(lock)
	}
	book.addFolders(created)
	book.dropFolders()
	return err
}

// needed reports whether the book holds anything that can be undone.
func (b *receiptBook) needed() bool { return len(b.Installs) > 0 || b.Setup != nil }

// acquire starts again if the last holder removed the lock file while we waited.
func acquire(path string) (func(), error) {
	for {
		before, _ := os.Stat(path)
		release, err := files.Lock(path, lockWait)
		if err != nil {
			return nil, err
		}
		if after, err := os.Stat(path); err == nil && before != nil && os.SameFile(before, after) {
			return release, nil
		}
		release()
	}
}

// Save writes the book durably.
func (b *receiptBook) Save() error {
	return file(b.dirs).Update(func(saved *receiptBook) error { *saved = *b; return nil })
}

// covers reports whether the receipt is for this config, under whatever name.
// Two accounts may link to one file.
func (r installReceipt) covers(config string) bool {
	return r.Config == config || stall.Same(stall.Limit, r.Config, config)
}

// Find returns the receipt for a config.
func (b *receiptBook) Find(config string) (installReceipt, bool) {
	if i := slices.IndexFunc(b.Installs, func(r installReceipt) bool { return r.covers(config) }); i >= 0 {
		return b.Installs[i], true
	}
	return installReceipt{}, false
}

// Put adds a receipt, and brings those for other names of its file up to date.
func (b *receiptBook) Put(r installReceipt) {
	for i, old := range b.Installs {
		if old.covers(r.Config) {
			b.Installs[i].Original, b.Installs[i].Written = r.Original, r.Written
		}
	}
	if !slices.ContainsFunc(b.Installs, func(old installReceipt) bool { return old.Config == r.Config }) {
		b.Installs = append(b.Installs, r)
	}
}

// Names lists the configs on record that are this file.
func (b *receiptBook) Names(config string) (names []string) {
	for _, r := range b.Installs {
		if r.covers(config) {
			names = append(names, r.Config)
		}
	}
	return names
}

// Drop forgets configs.
func (b *receiptBook) Drop(configs ...string) {
	b.Installs = slices.DeleteFunc(b.Installs, func(r installReceipt) bool { return slices.Contains(configs, r.Config) })
}
