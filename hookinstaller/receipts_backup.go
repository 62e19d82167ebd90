package hookinstaller

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"agentlight/internal/files"
)

// Backup names the copy of a receipt's original.
func (b *receiptBook) Backup(r installReceipt) string {
	return filepath.Join(b.dirs.State, backupsName, filepath.Base(r.Agent+"-"+r.Original[:min(12, len(r.Original))]+"-"+filepath.Base(r.Config)))
}

// Record backs up the original and saves the receipt, before the config is
// written: whenever the installer dies, what is on disk can be undone.
func (b *receiptBook) Record(agent, config string, original files.Content, written []byte) (installReceipt, error) {
	r := installReceipt{Agent: agent, Config: config, Written: digestOf(written)}
	if original.Exists {
		r.Original = digestOf(original.Data)
		b.WillCreate(filepath.Dir(b.Backup(r)))
		if b.Original(r) == nil {
			if err := files.Write(b.Backup(r), original.Data, files.WriteOptions{Durable: true}); err != nil {
				return r, err
			}
		}
	}
	b.Put(r)
	return r, b.Save()
}

// Original returns the config without our entries, or nil if its backup is lost or damaged.
func (b *receiptBook) Original(r installReceipt) *files.Content {
	if r.Original == "" {
		return &files.Content{}
	}
	backup, err := files.ReadUserFile(b.Backup(r))
	if err != nil || !backup.Exists || digestOf(backup.Data) != r.Original {
		return nil
	}
	return &backup.Content
}

func (b *receiptBook) dropBackups() {
	folder := filepath.Join(b.dirs.State, backupsName)
	entries, _ := os.ReadDir(folder)
	backupName := regexp.MustCompile(`^[a-z0-9-]+-[0-9a-f]{12}-`) // AGENTLIGHT_HOME may be a folder that holds more
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if backupName.MatchString(entry.Name()) && !slices.ContainsFunc(b.Installs, func(r installReceipt) bool { return b.Backup(r) == path }) {
			_ = os.Remove(path)
		}
	}
}

// renewBackups makes each backup its config as that is now, less our entries. So a
// key that the user has taken out of a config does not live on here.
func (in *Installer) renewBackups() error {
	if book, err := readReceipts(in.dirs); err != nil || len(in.staleBackups(book)) == 0 {
		return err
	}
	return receiptEdit(in.dirs, func(book *receiptBook) (failures error) {
		for _, c := range in.staleBackups(book) {
			if !c.file.Exists {
				book.Put(installReceipt{Agent: c.Name, Config: c.config})
			} else if _, err := book.Record(c.Name, c.config, c.after, c.file.Data); err != nil {
				// Uninstall can do without a backup, so the old one goes all the same.
				book.Put(installReceipt{Agent: c.Name, Config: c.config, Original: digestOf(c.after.Data)})
				failures = errors.Join(failures, err)
			}
		}
		return failures
	})
}

// staleBackups returns, for each config that has changed since its backup, the change that would take us out.
// One that is broken keeps its backup until it is mended, since that may be all that is left of it.
func (in *Installer) staleBackups(book *receiptBook) (stale []change) {
	for _, t := range in.remembered(book) {
		receipt, _ := book.Find(t.config)
		if receipt.Original == "" || t.IsPlugin() { // a plugin's receipt proves which bytes we wrote
			continue
		}
		file, err := t.read()
		if err != nil || file.Exists && receipt.Written == digestOf(file.Data) {
			continue
		}
		if rest, err := withoutUs(book, t, file.Content); err == nil {
			stale = append(stale, change{target: t, file: file, after: rest})
		}
	}
	return stale
}
