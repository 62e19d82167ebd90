package inbox

import (
	"bytes"
	"encoding/json"
	"os"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/statefile"
)

const (
	formatVersion = 1
	lockWait      = 10 * time.Second
)

// File is the inbox on disk, which any number of processes share.
type File struct {
	Dirs    paths.Dirs
	Private bool // notify.private, for inbox-snapshot.json
}

// Path is where the box is stored.
func (f File) Path() string { return f.Dirs.Path(paths.Inbox) }

// SnapshotPath is where the unread events are published for other programs.
func (f File) SnapshotPath() string { return f.Dirs.Path(paths.InboxSnapshot) }

func (f File) store() statefile.File[Box] {
	return statefile.File[Box]{Dirs: f.Dirs, Path: f.Path(), Version: formatVersion}
}

// Read returns the box as it was last saved.
func (f File) Read() (Box, error) { return f.store().Read() }

// Update changes the box and returns it. Once it has returned, the change
// survives a crash or a power cut; if change fails, nothing is saved.
func (f File) Update(change func(*Box) error) (Box, error) {
	// This outer lock keeps an older snapshot from replacing a newer one.
	release, err := files.Lock(f.Dirs.Lock("inbox"), lockWait)
	if err != nil {
		return Box{}, err
	}
	defer release()
	var saved Box
	err = f.store().Update(func(b *Box) error {
		before, _ := json.Marshal(b) // statefile reports what cannot be encoded
		b.Version = formatVersion
		if err := change(b); err != nil {
			return err
		}
		if after, _ := json.Marshal(b); !bytes.Equal(before, after) {
			b.Updated = time.Now().UTC()
		}
		saved = *b
		return nil
	})
	if err != nil {
		return Box{}, err
	}
	return saved, f.publish(saved.View(false, f.Private))
}

// publish also mends a snapshot that a crash left behind the store.
func (f File) publish(v View) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return err
	}
	path := f.SnapshotPath()
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data.Bytes()) {
		return nil
	}
	return files.Write(path, data.Bytes(), files.WriteOptions{TempDir: f.Dirs.Temp()})
}
