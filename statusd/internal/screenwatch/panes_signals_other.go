//go:build !linux

package screenwatch

import (
	"os"
	"path/filepath"
	"runtime"

	"agentlight/internal/retry"
	"agentlight/internal/terminal"
	"agentlight/internal/watch"
)

// polled is true: these systems do not report writes to another's terminal.
const polled = true

// signals notices a terminal that starts, so that nothing is polled until one runs.
type signals struct{ watcher *watch.Files }

func newSignals(retry.Report) *signals {
	watcher := watch.NewFiles()
	if runtime.GOOS == "windows" {
		return &signals{watcher}
	}
	watcher.Add(terminal.TmuxDir())
	// kitty's socket can be anywhere, but it starts each shell through login.
	watcher.AddFile("/var/run/utmpx")
	if home, err := os.UserHomeDir(); err == nil {
		watcher.Add(filepath.Join(home, ".local", "share", "wezterm"))
	}
	return &signals{watcher}
}

func (s *signals) terminals() <-chan struct{}  { return s.watcher.Ready() }
func (s *signals) someOutput() <-chan struct{} { return nil }
func (s *signals) close()                      { s.watcher.Close() }
func (s *signals) arm(string, chan struct{})   {}
func (s *signals) forget(chan struct{})        {}

func (s *signals) takeTerminals() []string {
	if len(s.watcher.Take()) == 0 {
		return nil
	}
	return []string{anyTerminal}
}

func isOurs(string) bool { return true }
