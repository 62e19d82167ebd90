// Package evidence stores what hooks cannot record: the observations of long-running
// processes, and the user's marks. Every reader resolves from the same files,
// and none of them holds a prompt or a command.
package evidence

import (
	"slices"

	"agentlight/internal/proc"
	"agentlight/internal/statefile"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

const version = 1

// File is one file in the evidence folder. It holds one of three things,
// and counts only while its writer lives.
type File struct {
	Version     int                  `json:"version"`
	Writer      proc.ID              `json:"writer"`
	Namespace   string               `json:"namespace,omitempty"` // in which the file's pids hold
	Observation *resolve.Observation `json:"sighting,omitempty"`
	Remote      *HostReport          `json:"remote,omitempty"`
	Conditions  *Conditions          `json:"conditions,omitempty"`
}

// HostReport is what another machine last sent. Its sessions and problems are already
// checked, cleaned and labelled with the host, under ids unique on this machine.
type HostReport struct {
	Host     status.Host      `json:"host"`
	Sessions []status.Session `json:"sessions"`
	Problems []status.Problem `json:"problems,omitempty"`
}

// Conditions is what the daemon knows of the light as a whole.
type Conditions struct {
	Problems []status.Problem `json:"problems,omitempty"`
	Presence resolve.Presence `json:"presence,omitzero"`
}

// Fill puts the conditions into a snapshot, in place of any but the problems of other machines.
func (c Conditions) Fill(s *status.Snapshot) {
	remote := slices.DeleteFunc(s.Problems, func(p status.Problem) bool { return p.Host == "" })
	s.Problems = slices.Concat(c.Problems, remote)
	s.Away, s.DoNotDisturb, s.FullScreen = c.Presence.Away, c.Presence.DoNotDisturb, c.Presence.FullScreen
}

// Read returns the file at path. A missing one is the zero File.
func Read(path string) (File, error) {
	return statefile.File[File]{Path: path, Version: version}.Read()
}
