// Package hookconfig writes and recognises our entries in an agent's config, and the
// command lines inside them.
package hookconfig

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"agentlight/hooks"
	"agentlight/internal/files"
)

// Format edits one kind of file. Its methods are pure.
type Format interface {
	// Add returns data with exactly the wanted entries of ours in it.
	Add(data []byte, want Want) ([]byte, error)
	// Strip takes our entries out. original is the file before they went in, or
	// nil if that is unknown; what was there then stays, even if it is empty.
	Strip(now files.Content, original *files.Content) (files.Content, error)
	// Entries lists our entries.
	Entries(data []byte) ([]Entry, error)
	// Edits lists what stands inside our entries, and cannot be proved ours.
	Edits(data []byte) []Edit
	// Masked returns data for showing, with every value that is not ours hidden. Its lines keep their numbers.
	Masked(data []byte) string
}

// hidden stands for a value of the user's, which may be a secret.
const hidden = "…"

// Edit is something of the user's inside an entry of ours. With neither Text nor
// File, the Format leaves it in the config when the entry goes.
type Edit struct {
	ID   string // the same for as long as the edit is there
	Text string // what to set aside before the entry goes
	File string // or the script to set aside, in the config's folder
}

// Want is what an install should leave in a file.
type Want struct {
	Env     Env
	Config  string
	Hook    string
	Version string // the agent's, or ""
	Events  []hooks.Subscription
	// IfPresent are kept up to date where they are, but not added.
	IfPresent  []hooks.Subscription
	StatusLine bool
	// Answers wants the entry that waits for the user's answer, if the agent has one.
	Answers bool
}

// Entry is one hook of ours in a file.
type Entry struct {
	Event   string
	Command string // empty for a plugin
	Hook    string // the path in it; on Windows, with its quotes
	Group   int    // its place in the event's list
	Handler int    // its place in that group
	Raw     string // its JSON
	// Shifts is set if taking the entry out moves one of the user's.
	Shifts bool
	Async  bool // the agent does not wait for it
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

// family is the system as agent.json names it.
func (e Env) family() string {
	if e.OS == "windows" {
		return e.OS
	}
	return "unix"
}

// expand resolves a path from agent.json. It starts at ~, at a $VARIABLE, at the
// root, or else in the config folder. It is "" if it does not apply here.
func (e Env) expand(path, configFolder string) string {
	start, rest, _ := strings.Cut(path, "/")
	switch variable, named := strings.CutPrefix(start, "$"); {
	case start == "~":
		return filepath.Join(e.Home, rest)
	case named && e.Getenv(variable) != "":
		return filepath.Join(e.Getenv(variable), rest)
	case named, start == "" && e.OS == "windows":
		return ""
	case start == "":
		return path
	}
	return filepath.Join(configFolder, path)
}

// program finds a command, also from a tray that was started with a bare PATH.
func (e Env) program(name string) string {
	folders := append(filepath.SplitList(e.Getenv("PATH")), filepath.Join(e.Home, ".local", "bin"))
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}
