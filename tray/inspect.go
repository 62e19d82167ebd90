package tray

import (
	"time"

	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/tray/internal/overlay"
	"agentlight/tray/internal/popin"
)

// Inspector is the tray's item as selftest sees it.
type Inspector interface {
	// Locate asks the system whether it has the item.
	Locate() error
	// PressLast chooses Quit, the menu's last entry, through the system.
	PressLast() error
}

// RehearsePopIn shows a pill, hovers over it and clicks it, and reports each step. shown is called while
// the pill is up. It must be called on the main goroutine, and is the last work of its process.
func RehearsePopIn(dirs paths.Dirs, shown func(), report func(step string, err error)) error {
	defaults := config.Defaults()
	sessions := []status.Session{{
		ID: "selftest", Name: "selftest", AgentName: "agentlight", State: status.AwaitingInput, Light: status.Waiting, Since: time.Now(),
	}}
	return popin.Rehearse(popin.Scene{
		Light: defaults.Light, Popin: defaults.Popin, Language: "en", FontIndex: dirs.Path(paths.Fonts),
		Snapshot: status.Snapshot{Sessions: sessions, Counts: status.Counts{Waiting: 1}}, Subjects: sessions,
	}, shown, report)
}

// WithWindow keeps a small ordinary window open while use runs, for a jump to end in.
// It must be called on the main goroutine, and is the last work of its process.
func WithWindow(use func() error) error { return overlay.RunPlain(use) }
