// Package procid names a process. It is apart from package proc so that code
// which must do no I/O can hold such a name.
package procid

// ID names one process for good: a pid alone can be reused.
type ID struct {
	PID int `json:"pid"`
	// Start is the start time in the system's own unit, or 0 if it is unknown.
	Start int64 `json:"start,omitempty"`
}
