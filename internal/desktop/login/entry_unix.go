//go:build unix

package login

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"agentlight/internal/advice"
	"agentlight/internal/files"
)

const maxEntrySize = 64 << 10

// format is a kind of file that starts a program at login.
type format interface {
	// paths lists where the session may look for the entry.
	paths(home string) []string
	// encode also sets variables, given as NAME=value.
	encode(program string, variables []string) string
	decode(text string) entry
}

func nativeEntry() format {
	if runtime.GOOS == "darwin" {
		return launchAgent{}
	}
	return desktopEntry{}
}

func places() []string {
	home, _ := os.UserHomeDir() // write refuses the relative path that this leaves
	return nativeEntry().paths(home)
}

// place is the first of the entries that is there, or else the first that would be.
func place() string {
	for _, path := range places() {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return places()[0]
}

func read() (entry, bool) {
	f, err := os.OpenFile(place(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return entry{}, false
	}
	defer func() { _ = f.Close() }()
	text, err := io.ReadAll(io.LimitReader(f, maxEntrySize))
	e := nativeEntry().decode(string(text))
	e.disabled = e.disabled || offInLoginItems(place())
	return e, err == nil
}

// edited returns, by its path, each entry that holds more than we write for its program.
func edited() (map[string][]byte, error) {
	edits, format := map[string][]byte{}, nativeEntry()
	for _, path := range places() {
		file, err := files.ReadUserFile(path)
		if err != nil {
			return nil, err
		}
		text := string(file.Data)
		if program := format.decode(text).program; text != "" && text != format.encode(program, nil) && text != format.encode(program, folderVariables()) {
			edits[path] = file.Data
		}
	}
	return edits, nil
}

func write(program string) error {
	if !filepath.IsAbs(place()) {
		return advice.New("cannot find your home folder", "set HOME")
	}
	entry := files.Content{Data: []byte(nativeEntry().encode(program, folderVariables())), Exists: true}
	for _, path := range places() {
		file, err := files.ReadUserFile(path)
		if err == nil && !file.Equal(entry) {
			err = file.Replace(entry)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func remove() error {
	for _, path := range places() {
		if err := os.Remove(path); err == nil && runtime.GOOS == "darwin" {
			_ = os.Remove(launchLog())
		} else if err == nil {
			_ = syscall.Rmdir(filepath.Dir(path)) // only if ours was the last entry
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
