package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// shellGuard is set in a shell that `agentlight shell` started.
const shellGuard = "AGENTLIGHT_SHELL"

// markedShell starts one kind of shell with prompt marks, which are loaded after
// the user's own files and without touching them.
type markedShell struct {
	Name    string
	aliases []string // the program's other names
	snippet string   // the file with its marks
	// inject says how to load the marks from files in folder.
	inject func(marks, folder string, getenv func(string) (string, bool)) shellLaunch
}

// shellLaunch is what to add to a shell's command line and environment.
type shellLaunch struct {
	Args, Env []string
	files     map[string]string
	folder    string
}

var shells = []markedShell{bash, zsh, fish, powershell, nushell}

// shellNames lists the shells.
func shellNames() []string {
	var names []string
	for _, shell := range shells {
		names = append(names, shell.Name)
	}
	return names
}

// findShell returns the shell with that name, or whose program is at that path.
func findShell(program string) (markedShell, bool) {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	name = strings.TrimRight(strings.TrimSuffix(name, ".exe"), "0123456789.-") // zsh-5.9
	for _, shell := range shells {
		if name == shell.Name || slices.Contains(shell.aliases, name) {
			return shell, true
		}
	}
	return markedShell{}, false
}

// Snippet returns the code that writes the marks. Loading it twice does no harm.
func (s markedShell) Snippet(snippets fs.FS) (string, error) {
	data, err := fs.ReadFile(snippets, s.snippet)
	return string(data), err
}

// Prepare writes the throwaway start-up files. Remove them once the shell has ended.
func (s markedShell) Prepare(snippets fs.FS) (shellLaunch, error) {
	marks, err := s.Snippet(snippets)
	if err != nil {
		return shellLaunch{}, err
	}
	folder, err := os.MkdirTemp("", "agentlight-shell-")
	if err != nil {
		return shellLaunch{}, fmt.Errorf("cannot write the shell's start-up file: %w", err)
	}
	launch := s.inject(marks, folder, os.LookupEnv)
	launch.folder = folder
	for name, content := range launch.files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			launch.Remove()
			return shellLaunch{}, fmt.Errorf("cannot write the shell's start-up file: %w", err)
		}
	}
	return launch, nil
}

// Remove deletes the throwaway files.
func (l shellLaunch) Remove() { _ = os.RemoveAll(l.folder) }
