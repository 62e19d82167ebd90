// Package evidence stores what hooks cannot record: the observations of long-running
// processes, and the user's marks. Every reader resolves from the same files,
// and none of them holds a prompt or a command.
package evidence

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/pane"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/statefile"
	"agentlight/internal/status"
)

const version = 1

// File is one file in the evidence folder. It holds an Observation or a Remote,
// and counts only while its writer lives.
type File struct {
	Version     int          `json:"version"`
	Writer      proc.ID      `json:"writer"`
	Observation *Observation `json:"sighting,omitempty"`
	Remote      *Remote      `json:"remote,omitempty"`
}

// Observation is what one source sees of one program now.
type Observation struct {
	Source    status.Source `json:"source"`
	Agent     string        `json:"agent"`
	AgentName string        `json:"agent_name,omitempty"`
	// Session is the id of the row that this is about, if the source knows it.
	// Such an observation never makes a row by itself.
	Session string `json:"session,omitempty"`
	// Process is the program's outermost process. The observation joins the row of
	// the same agent in or below that process, else it is a row of its own, and
	// it ends with the process.
	Process proc.ID  `json:"process,omitzero"`
	Cwd     string   `json:"cwd,omitempty"`
	Pane    pane.IDs `json:"pane,omitempty"`

	State status.State `json:"state"`
	Kind  status.Kind  `json:"kind,omitempty"`
	// Since is when the source first saw this state, or this request.
	Since      time.Time `json:"since"`
	RanSeconds int       `json:"ran_seconds,omitempty"` // how long it worked before it stopped
	Rule       string    `json:"rule,omitempty"`        // empty when no rule matched and State is a fallback
	Why        string    `json:"why,omitempty"`         // a fixed sentence; the source's usual one if empty
}

// Remote is what another machine last sent. Its sessions are already
// checked, cleaned and labelled with the host, under ids unique on this machine.
type Remote struct {
	Host     status.Host      `json:"host"`
	Sessions []status.Session `json:"sessions"`
}

// Read returns the file at path. A missing one is the zero File.
func Read(path string) (File, error) {
	return statefile.File[File]{Path: path, Version: version}.Read()
}

// Writer keeps this process's evidence.
type Writer struct {
	dirs paths.Dirs
	self proc.ID
}

// NewWriter returns a Writer for this process.
func NewWriter(dirs paths.Dirs) Writer { return Writer{dirs: dirs, self: proc.Self()} }

// Put replaces the evidence under key, which is any name unique in this process.
func (w Writer) Put(key string, f File) error {
	f.Version, f.Writer = version, w.self
	data, err := json.Marshal(f)
	if err != nil {
		return err
	}
	return files.Write(w.path(key), data, files.WriteOptions{TempDir: w.dirs.Temp(), Fleeting: true})
}

// Remove withdraws the evidence under key, if there is any.
func (w Writer) Remove(key string) error {
	if err := os.Remove(w.path(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (w Writer) path(key string) string {
	return filepath.Join(w.dirs.Evidence(), strconv.Itoa(w.self.PID)+"-"+status.Hash(key)+".json")
}
