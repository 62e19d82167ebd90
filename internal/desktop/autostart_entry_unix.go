//go:build unix

package desktop

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"agentlight/internal/files"
)

const maxEntrySize = 64 << 10

// format is a kind of file that starts a program at login.
type format interface {
	path(home string) string
	encode(program, agentlightHome string) string
	decode(text string) entry
}

func nativeEntry() format {
	if runtime.GOOS == "darwin" {
		return launchAgent{}
	}
	return desktopEntry{}
}

func place() string {
	home, _ := os.UserHomeDir() // write refuses the relative path that this leaves
	return nativeEntry().path(home)
}

func read() (entry, bool) {
	f, err := os.OpenFile(place(), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return entry{}, false
	}
	defer func() { _ = f.Close() }()
	text, err := io.ReadAll(io.LimitReader(f, maxEntrySize))
	return nativeEntry().decode(string(text)), err == nil
}

func write(program string) error {
	if !filepath.IsAbs(place()) {
		return errors.New("cannot find your home folder; set HOME")
	}
	// The login session will not have a variable that is set in a shell's profile.
	root := os.Getenv("AGENTLIGHT_HOME")
	if root != "" {
		root, _ = filepath.Abs(root)
	}
	return files.Write(place(), []byte(nativeEntry().encode(program, root)), files.WriteOptions{Durable: true})
}

func remove() error {
	err := os.Remove(place())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		_ = syscall.Rmdir(filepath.Dir(place())) // only if ours was the last entry
	}
	return err
}
