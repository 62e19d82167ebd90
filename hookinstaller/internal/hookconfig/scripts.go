package hookconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentlight/internal/files"
)

// scriptFolder is a folder in which each hook is a script that is named after its event.
// To be planned, backed up and undone like any config, it is read as one document.
type scriptFolder struct{ hookFile }

// listing maps the name of each script of ours to its lines, with those that we did not write
// hidden. The user's files are there with none.
type listing map[string][]string

// A script is its first line, the mark and the hook's line. The mark is the same in every release.
const (
	scriptMark      = "# Installed by agentlight. Installing again overwrites any edit."
	shellStart      = "#!/bin/sh"
	powerShellStart = "\ufeff#" // without the byte order mark, PowerShell 5 reads a local code page
)

func (l listing) content() files.Content {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(l) // strings always encode
	return files.Content{Data: []byte(out.String()), Exists: true}
}

func parseListing(data []byte) listing {
	l := listing{}
	_ = json.Unmarshal(data, &l) // it is our own, or empty
	return l
}

func (f scriptFolder) read(folder string) (File, error) {
	file := File{UserFile: files.UserFile{Target: folder}, Folder: folder}
	entries, err := os.ReadDir(folder)
	found := listing{}
	for _, entry := range entries {
		var lines []string
		if entry.Type().IsRegular() {
			data, _ := files.Read(filepath.Join(folder, entry.Name()), files.MaxUserFile)
			lines = strings.Split(strings.TrimSpace(string(data)), "\n")
		}
		if !slices.Contains(lines, scriptMark) {
			lines = nil
		}
		for i, line := range lines {
			if !slices.Contains([]string{shellStart, powerShellStart, scriptMark}, line) && !Ours(line, f.agent.Name) {
				lines[i] = hidden
			}
		}
		found[entry.Name()] = lines
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else {
		file.Content = found.content()
	}
	file.Replace = func(with files.Content) error { return writeScripts(folder, found, parseListing(with.Data)) }
	return file, err
}

// writeScripts touches only scripts of ours, and names that are still free.
func writeScripts(folder string, before, after listing) error {
	for name, lines := range before {
		if lines != nil && after[name] == nil {
			if err := os.Remove(filepath.Join(folder, name)); err != nil {
				return err
			}
		}
	}
	for name, lines := range after {
		if lines == nil || slices.Equal(lines, before[name]) {
			continue
		}
		path := filepath.Join(folder, name)
		options := files.WriteOptions{Mode: 0o700, Durable: true, BeforeRename: func(string) error {
			if _, err := os.Lstat(path); err == nil && before[name] == nil {
				return files.ErrChanged
			}
			return nil
		}}
		if err := files.Write(path, []byte(strings.Join(lines, "\n")+"\n"), options); err != nil {
			return err
		}
	}
	return nil
}

func (f scriptFolder) Add(data []byte, want Want) ([]byte, error) {
	before := parseListing(data)
	after := before.theirs()
	for _, s := range want.Events {
		line, err := f.line(s, want, "")
		if err != nil {
			return nil, err
		}
		var free []string
		for _, ending := range f.Scripts[want.Env.family()] {
			name := s.Event + ending
			// Some file systems ignore case.
			if !slices.ContainsFunc(slices.Collect(maps.Keys(after)), func(taken string) bool { return strings.EqualFold(taken, name) }) {
				free = append(free, name)
			}
		}
		if len(free) == 0 {
			return nil, fmt.Errorf("your own files have every name that a hook for %s can have; rename one", s.Event)
		}
		name := free[max(slices.IndexFunc(free, func(name string) bool { return before[name] != nil }), 0)]
		after[name] = []string{shellStart, scriptMark, line}
		if want.Env.OS == "windows" {
			after[name] = []string{powerShellStart, scriptMark, line}
		}
	}
	return after.content().Data, nil
}

func (l listing) theirs() listing {
	rest := maps.Clone(l)
	maps.DeleteFunc(rest, func(_ string, lines []string) bool { return lines != nil })
	return rest
}

func (f scriptFolder) Strip(now files.Content, _ *files.Content) (files.Content, error) {
	if !now.Exists {
		return now, nil
	}
	return parseListing(now.Data).theirs().content(), nil
}

func (f scriptFolder) Entries(data []byte) (entries []Entry, _ error) {
	scripts := parseListing(data)
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		if lines := scripts[name]; lines != nil {
			event, _, _ := strings.Cut(name, ".")
			line := lines[max(slices.IndexFunc(lines, func(line string) bool { return Ours(line, f.agent.Name) }), 0)]
			entries = append(entries, Entry{Event: event, Command: line, Hook: hookIn(line, f.agent.Name)})
		}
	}
	return entries, nil
}

func (f scriptFolder) Edits(data []byte) (edits []Edit) {
	scripts := parseListing(data)
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		if lines := scripts[name]; len(lines) > 3 || slices.Contains(lines, hidden) {
			edits = append(edits, Edit{ID: name, File: name})
		}
	}
	return edits
}

// Masked has nothing to do: a listing holds no line of the user's.
func (scriptFolder) Masked(data []byte) string { return string(data) }
