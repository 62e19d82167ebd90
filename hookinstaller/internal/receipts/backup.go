package receipts

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"agentlight/hookinstaller/internal/userfile"
	"agentlight/internal/atomicfile"
)

// Backup names the copy of a receipt's original.
func (b *Book) Backup(r Receipt) string {
	return filepath.Join(b.dirs.State, BackupsName, filepath.Base(r.Agent+"-"+r.Original[:min(12, len(r.Original))]+"-"+filepath.Base(r.Config)))
}

// Record backs up the original and saves the receipt, before the config is
// written: whenever the installer dies, what is on disk can be undone.
func (b *Book) Record(agent, config string, original userfile.Content, written []byte) (Receipt, error) {
	r := Receipt{Agent: agent, Config: config, Written: Digest(written)}
	if original.Exists {
		r.Original = Digest(original.Data)
		b.WillCreate(filepath.Dir(b.Backup(r)))
		if b.Original(r) == nil {
			if err := atomicfile.Write(b.Backup(r), original.Data, atomicfile.Options{Durable: true}); err != nil {
				return r, err
			}
		}
	}
	b.Put(r)
	return r, b.Save()
}

// Original returns the config without our entries, or nil if its backup is lost or damaged.
func (b *Book) Original(r Receipt) *userfile.Content {
	if r.Original == "" {
		return &userfile.Content{}
	}
	backup, err := userfile.Read(b.Backup(r))
	if err != nil || !backup.Exists || Digest(backup.Data) != r.Original {
		return nil
	}
	return &backup.Content
}

func (b *Book) dropBackups() {
	folder := filepath.Join(b.dirs.State, BackupsName)
	entries, _ := os.ReadDir(folder)
	backupName := regexp.MustCompile(`^[a-z]+-[0-9a-f]{12}-`) // AGENTLIGHT_HOME may be a folder that holds more
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if backupName.MatchString(entry.Name()) && !slices.ContainsFunc(b.Installs, func(r Receipt) bool { return b.Backup(r) == path }) {
			_ = os.Remove(path)
		}
	}
}
