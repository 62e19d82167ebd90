// Package evidence stores what hooks cannot record: the observations of long-running
// processes, and the user's marks. Every reader resolves from the same files,
// and none of them holds a prompt or a command.
package evidence

import (
	"time"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/statefile"
	"agentlight/internal/status"
)

const version = 1

// File is one file in the evidence folder. It holds one of three things,
// and counts only while its writer lives.
type File struct {
	Version     int          `json:"version"`
	Writer      proc.ID      `json:"writer"`
	Namespace   string       `json:"namespace,omitempty"` // in which the file's pids hold
	Observation *Observation `json:"sighting,omitempty"`
	Remote      *HostReport  `json:"remote,omitempty"`
	Conditions  *Conditions  `json:"conditions,omitempty"`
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

// HostReport is what another machine last sent. Its sessions are already
// checked, cleaned and labelled with the host, under ids unique on this machine.
type HostReport struct {
	Host     status.Host      `json:"host"`
	Sessions []status.Session `json:"sessions"`
}

// Conditions is what the daemon knows of the light as a whole.
type Conditions struct {
	Problems []status.Problem `json:"problems,omitempty"`
	Presence Presence         `json:"presence,omitzero"`
}

// Presence says whether the user is there, and may be disturbed.
type Presence struct {
	Away         bool `json:"away,omitempty"`
	DoNotDisturb bool `json:"do_not_disturb,omitempty"`
	FullScreen   bool `json:"full_screen,omitempty"`
	// Back is when the user last returned. Stops from before FadedBefore had faded when they left.
	Back        time.Time `json:"back,omitzero"`
	FadedBefore time.Time `json:"faded_before,omitzero"`
}

// Fill puts the conditions into a snapshot.
func (c Conditions) Fill(s *status.Snapshot) {
	s.Problems, s.Away, s.DoNotDisturb, s.FullScreen = c.Problems, c.Presence.Away, c.Presence.DoNotDisturb, c.Presence.FullScreen
}

// Read returns the file at path. A missing one is the zero File.
func Read(path string) (File, error) {
	return statefile.File[File]{Path: path, Version: version}.Read()
}
