//go:build unix

// Package wrapper runs the real `agentlight run`, `shell` and `rules capture`
// on real ptys, with nothing but sh and the POSIX tools inside.
package wrapper

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentlight/internal/pane"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/test/ptytest"
	"agentlight/test/rig/programs"
)

var bin string

func TestMain(m *testing.M) { programs.Main(m, &bin, programs.Build) }

// home is a scratch home, which is also the working folder.
type home struct {
	*testing.T
	path string
}

func newHome(t *testing.T) home {
	t.Parallel()
	// Not t.TempDir, whose path is too long for a socket.
	path, err := os.MkdirTemp("", "w")
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(path) })
	return home{t, path}
}

func (h home) command(name string, args ...string) *exec.Cmd {
	if name == "agentlight" {
		name = filepath.Join(bin, name)
	}
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = h.path, []string{
		"PATH=" + bin + ":/usr/bin:/bin", "HOME=" + h.path, "AGENTLIGHT_HOME=" + h.path, "TMPDIR=" + h.path,
		"TERM=xterm", "PS1=$ ", "SHELL=/bin/sh",
	}
	return cmd
}

// run starts a script under the wrapper. In it, `say STATE` sends an OSC 7501 report.
func (h home) run(script string, answers ...[2]string) *ptytest.Terminal {
	h.Helper()
	return ptytest.Start(h, h.command("agentlight", "run", "--", "sh", "-c", say+script), answers...)
}

const say = `say() { printf '\033]7501;state=%s\007' "$1"; }; `

func (h home) write(name, content string) {
	h.Helper()
	path := filepath.Join(h.path, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	// A parallel test's fork would hold the file open, and a script could not start.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		h.Fatal(err)
	}
}

func (h home) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(h.path, name))
	return string(data)
}

func (h home) set(key, value string) {
	h.Helper()
	if out, err := h.command("agentlight", "config", "set", key, value).CombinedOutput(); err != nil {
		h.Fatalf("%v: %s", err, out)
	}
}

func (h home) glob(pattern string) []string {
	found, _ := filepath.Glob(filepath.Join(h.path, pattern))
	return found
}

// observation is the stored form of what the wrapper sees.
type observation struct {
	Source     status.Source
	Agent      string
	AgentName  string `json:"agent_name"`
	Session    string
	Process    proc.ID
	Cwd        string
	Pane       pane.IDs
	State      status.State
	Kind       status.Kind
	Since      time.Time
	RanSeconds int `json:"ran_seconds"`
	Rule, Why  string
}

func (h home) sightings() (list []observation) {
	files, _ := filepath.Glob(filepath.Join(paths.Under(h.path).Evidence(), "*.json"))
	for _, path := range files {
		var f struct{ Sighting *observation }
		data, _ := os.ReadFile(path) // it may have been withdrawn meanwhile
		if json.Unmarshal(data, &f) == nil && f.Sighting != nil {
			list = append(list, *f.Sighting)
		}
	}
	return list
}

// sees waits until there is one sighting, in that state.
func (h home) sees(term *ptytest.Terminal, state status.State) (s observation) {
	h.Helper()
	term.Until("the only sighting is "+string(state), func() bool {
		list := h.sightings()
		if len(list) == 1 {
			s = list[0]
		}
		return len(list) == 1 && s.State == state
	})
	return s
}

// holds reports whether any file in the home has the text.
func (h home) holds(text string) (found bool) {
	_ = filepath.WalkDir(h.path, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			found = found || strings.Contains(string(data), text)
		}
		return nil
	})
	return found
}
