package hookinstaller

import (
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
