//go:build linux

package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/test/rig/model"
)

// World is one user's machine: a scratch home, a clean environment, and its own
// tmux server, bus and display once asked for. Worlds may run in parallel. Its
// methods end the test on failure, so call them from the test's goroutine.
type World struct {
	Root    string     // holds the home, and whatever must stay out of it
	Home    string     // HOME
	Project string     // ~/api, where commands start
	Dirs    paths.Dirs // agentlight's folders

	t         testing.TB
	env       []string
	outside   []string // folders to remove besides Root
	processes []*Process
	panes     []*Pane
	bus       *dbus.Conn
	busDaemon *Process
	xvfb      *Process
	desktop   *Desktop
	model     *model.Server
}

// New makes a world. When the test ends, so does everything started in it; a
// failed test first logs every pane, log and process, and `agentlight explain`.
func New(t testing.TB) *World {
	t.Helper()
	if Bin() == "" {
		t.Fatal("TestMain must call rig.Main")
	}
	// t.TempDir is too long a path for sockets.
	root, err := os.MkdirTemp("", "w")
	if err != nil {
		t.Fatal(err)
	}
	home := filepath.Join(root, "home")
	w := &World{t: t, Root: root, Home: home, Project: filepath.Join(home, "api"), Dirs: paths.Dirs{
		Config: filepath.Join(home, ".config/agentlight"),
		State:  filepath.Join(home, ".local/state/agentlight"),
		Data:   filepath.Join(home, ".local/share/agentlight"),
	}}
	t.Cleanup(w.end)
	run, tmp := w.mkdir(root, "run"), w.mkdir(root, "tmp")
	w.mkdir(w.Project)
	w.env = []string{
		worldVariable + "=" + root, "HOME=" + home, "PATH=" + os.Getenv("PATH"),
		"TMPDIR=" + tmp, "TMUX_TMPDIR=" + run, "XDG_RUNTIME_DIR=" + run,
		"LANG=C.UTF-8", "TERM=xterm-256color", "SHELL=/bin/bash", "USER=dev",
		// Without an address, D-Bus libraries look for the user's real bus.
		"DBUS_SESSION_BUS_ADDRESS=unix:path=" + filepath.Join(run, "bus"),
	}
	return w
}

func (w *World) end() {
	if w.t.Failed() {
		w.dump()
	}
	if w.bus != nil {
		_ = w.bus.Close()
	}
	for _, p := range slices.Backward(w.processes) {
		p.Stop()
	}
	w.killStrays()
	if w.model != nil {
		w.model.Close()
	}
	for _, dir := range append(w.outside, w.Root) {
		_ = os.RemoveAll(dir)
	}
}

func (w *World) dump() {
	for _, p := range w.panes {
		screen, _ := w.Try("tmux", "capture-pane", "-p", "-t", p.ID)
		w.t.Logf("pane %s:\n%s", p.ID, strings.TrimSpace(screen))
	}
	for _, p := range w.processes {
		if log := p.Output(); log != "" {
			w.t.Logf("%s printed:\n%s", p.name, log[max(0, len(log)-1500):])
		}
	}
	for _, pid := range w.Members() {
		w.t.Logf("process %d still runs: %.120s", pid, strings.Join(proc.Args(pid), " "))
	}
	for _, args := range [][]string{{"status", "--json"}, {"explain"}} {
		out, err := w.Try("agentlight", args...)
		w.t.Logf("agentlight %s (error: %v):\n%s", args[0], err, out[:min(len(out), 12000)])
	}
	if w.desktop != nil && os.Getenv(shotsVariable) != "" {
		_, _ = w.desktop.capture("failure")
	}
}

// Need skips the test if a tool is missing. With CI=true it fails instead.
func Need(t testing.TB, tools ...string) {
	t.Helper()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err == nil {
			continue
		}
		if os.Getenv("CI") == "true" {
			t.Fatalf("%s is missing; .ci/run must install it", tool)
		}
		t.Skipf("%s is missing; docs/development/testing.md says how to install it", tool)
	}
}

// Setenv sets a variable for whatever starts from now on. An empty value unsets it.
func (w *World) Setenv(name, value string) {
	w.env = slices.DeleteFunc(w.env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	if value != "" {
		w.env = append(w.env, name+"="+value)
	}
}

// Getenv reads the world's environment.
func (w *World) Getenv(name string) string {
	for _, entry := range w.env {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// Path resolves a path that is relative to the home.
func (w *World) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(w.Home, path)
}

// WriteFile writes a file and its folders, and returns its Path. Content that
// starts with #! is made executable.
func (w *World) WriteFile(path, content string) string {
	w.t.Helper()
	path = w.Path(path)
	w.mkdir(filepath.Dir(path))
	mode := os.FileMode(0o600)
	if strings.HasPrefix(content, "#!") {
		mode = 0o700
		// A parallel test's fork would hold the file open, and the script could not start.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	w.check(os.WriteFile(path, []byte(content), mode))
	return path
}

// ReadFile returns the file's content, or nothing if there is no such file.
func (w *World) ReadFile(path string) string {
	w.t.Helper()
	data, err := os.ReadFile(w.Path(path))
	if !os.IsNotExist(err) {
		w.check(err)
	}
	return string(data)
}

func (w *World) mkdir(parts ...string) string {
	w.t.Helper()
	dir := filepath.Join(parts...)
	w.check(os.MkdirAll(dir, 0o700))
	return dir
}

func (w *World) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}
