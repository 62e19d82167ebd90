// Package shellinit starts a shell with prompt marks, which are loaded after
// the user's own files and without touching them. Each shell has one file here.
package shellinit

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Guard is set in a shell that `agentlight shell` started.
const Guard = "AGENTLIGHT_SHELL"

// Shell is one kind of shell.
type Shell struct {
	Name    string
	aliases []string // the program's other names
	snippet string   // the file with its marks
	// inject says how to load the marks from files in folder.
	inject func(marks, folder string, getenv func(string) (string, bool)) Launch
}

// Launch is what to add to a shell's command line and environment.
type Launch struct {
	Args, Env []string
	files     map[string]string
	folder    string
}

var shells = []Shell{bash, zsh, fish, powershell, nushell}

// Names lists the shells.
func Names() []string {
	var names []string
	for _, shell := range shells {
		names = append(names, shell.Name)
	}
	return names
}

// Find returns the shell with that name, or whose program is at that path.
func Find(program string) (Shell, bool) {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	name = strings.TrimRight(strings.TrimSuffix(name, ".exe"), "0123456789.-") // zsh-5.9
	for _, shell := range shells {
		if name == shell.Name || slices.Contains(shell.aliases, name) {
			return shell, true
		}
	}
	return Shell{}, false
}

// Snippet returns the code that writes the marks. Loading it twice does no harm.
func (s Shell) Snippet(snippets fs.FS) (string, error) {
	data, err := fs.ReadFile(snippets, s.snippet)
	return string(data), err
}

// Prepare writes the throwaway start-up files. Remove them once the shell has ended.
func (s Shell) Prepare(snippets fs.FS) (Launch, error) {
	marks, err := s.Snippet(snippets)
	if err != nil {
		return Launch{}, err
	}
	folder, err := os.MkdirTemp("", "agentlight-shell-")
	if err != nil {
		return Launch{}, fmt.Errorf("cannot write the shell's start-up file: %w", err)
	}
	launch := s.inject(marks, folder, os.LookupEnv)
	launch.folder = folder
	for name, content := range launch.files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			launch.Remove()
			return Launch{}, fmt.Errorf("cannot write the shell's start-up file: %w", err)
		}
	}
	return launch, nil
}

// Remove deletes the throwaway files.
func (l Launch) Remove() { _ = os.RemoveAll(l.folder) }
