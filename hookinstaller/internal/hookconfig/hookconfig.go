// Package hookconfig writes and recognises our entries in an agent's config, and the
// command lines inside them.
package hookconfig

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"agentlight/hooks"
	"agentlight/internal/files"
)

// Dialect is one agent's way with its config.
type Dialect struct {
	Name string
	// Programs are its commands. The first answers --version.
	Programs []string
	// Variable, if any, moves its config.
	Variable string
	// Config is the file that holds our hooks.
	Config func(Env) string
	// Traces are files or folders that show the agent is in use.
	Traces func(Env) []string
	Format Format
	// Next is what the user must do before new hooks run.
	Next string
	// Inspect, if set, looks for whatever keeps installed hooks from running.
	Inspect func(Site) Health
	// Parting, if set, says what removing our entries costs the user.
	Parting func(Site) string
}

// All lists the dialects.
func All() []Dialect {
	return []Dialect{claude(), codex(), cursor(), copilot(), antigravity(), gemini(), opencode()}
}

// Format edits one kind of file. Its methods are pure.
type Format interface {
	// Add returns data with exactly the wanted entries of ours in it.
	Add(data []byte, want Want) ([]byte, error)
	// Strip takes our entries out. original is the file before they went in, or
	// nil if that is unknown; what was there then stays, even if it is empty.
	Strip(now files.Content, original *files.Content) (files.Content, error)
	// Entries lists our entries.
	Entries(data []byte) ([]Entry, error)
}

// Want is what an install should leave in a file.
type Want struct {
	Env    Env
	Config string
	Hook   string
	Events []hooks.Subscription
	// IfPresent are kept up to date where they are, but not added.
	IfPresent  []hooks.Subscription
	StatusLine bool
}

// Entry is one hook of ours in a file.
type Entry struct {
	Event   string
	Command string // empty for a plugin
	Group   int    // its place in the event's list
	Handler int    // its place in that group
	Raw     string // its JSON
	// Shifts is set if taking the entry out moves one of the user's.
	Shifts bool
}

// Site is a config with our entries in it.
type Site struct {
	Env     Env
	Config  string
	Data    []byte
	Entries []Entry
}

// Health is what Inspect found.
type Health struct {
	Trusted     *bool // nil if the agent has no review step
	SwitchedOff bool
	Problems    []Problem
}

// Problem is one thing to tell the user, with the step that mends it.
type Problem struct {
	Broken    bool // our hooks do not run
	What, Fix string
}

func (h *Health) off(what, fix string) {
	h.SwitchedOff = true
	h.Problems = append(h.Problems, Problem{Broken: true, What: what, Fix: fix})
}

// Env is the part of the surroundings that decides where configs are.
type Env struct {
	OS, Home string
	Getenv   func(string) string
}

// System returns this process's Env.
func System() Env {
	home, _ := os.UserHomeDir() // the installer refuses a config path that is not absolute
	return Env{OS: runtime.GOOS, Home: home, Getenv: os.Getenv}
}

func (e Env) home(parts ...string) string {
	return filepath.Join(append([]string{e.Home}, parts...)...)
}

// folder returns the folder in variable, or else the one at fallback in the home folder.
func (e Env) folder(variable string, fallback ...string) string {
	value := e.Getenv(variable)
	if value == "" {
		return e.home(fallback...)
	}
	// A quoted ~ reaches us as it is; a folder of that name is never what was meant.
	if rest, ok := strings.CutPrefix(filepath.ToSlash(value)+"/", "~/"); ok {
		return e.home(rest)
	}
	if absolute, err := filepath.Abs(value); err == nil {
		return absolute
	}
	return value
}

// Found reports whether the agent seems to be on this machine.
func (d Dialect) Found(e Env) bool {
	return slices.ContainsFunc(d.Traces(e), func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}) || slices.ContainsFunc(d.Programs, func(name string) bool { return e.program(name) != "" })
}

// program finds a command, also from a tray that was started with a bare PATH.
func (e Env) program(name string) string {
	folders := append(filepath.SplitList(e.Getenv("PATH")), e.home(".local", "bin"))
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}
