package scenario

import "encoding/json"

// Line is one line of a recording, as docs/development/adding-an-agent.md describes it.
type Line struct {
	Ms   int64  `json:"ms"`
	Kind string `json:"kind"`

	Began int64 `json:"began,omitempty"` // clock: the Unix time of ms 0, in milliseconds

	Action string `json:"action,omitempty"` // user

	State string   `json:"state,omitempty"` // truth
	By    int64    `json:"by,omitempty"`    // truth: when the live light showed it
	Rows  []string `json:"rows,omitempty"`  // rows: the state of each, sorted, with a "?" if it is unsure

	Event   string          `json:"event,omitempty"` // hook
	Payload json.RawMessage `json:"payload,omitempty"`

	PID      int               `json:"pid,omitempty"`    // process, exit
	Parent   int               `json:"parent,omitempty"` // process, hook
	Name     string            `json:"name,omitempty"`
	Args     []string          `json:"args,omitempty"`
	Cwd      string            `json:"cwd,omitempty"`
	Env      map[string]string `json:"env,omitempty"` // process, hook
	Terminal bool              `json:"terminal,omitempty"`

	Path  string          `json:"path,omitempty"` // write, append, remove
	Value json.RawMessage `json:"value,omitempty"`
}
