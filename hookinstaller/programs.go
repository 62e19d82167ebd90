package hookinstaller

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// Programs is a plan to copy the programs out of a checkout, where `make clean` would take them from
// under a login entry. They go where `make install PREFIX=~/.local` puts them, so that can replace them.
type Programs struct {
	// Main is where the copy of agentlight goes.
	Main string

	copies map[string]string // the source of each file, by its new path
	links  map[string]string // the target of each link, by its path
}

// CheckoutPrograms plans the copy. found is false unless this program runs from a checkout.
func (in *Installer) CheckoutPrograms() (_ Programs, found bool) {
	self, err := paths.Program()
	if err != nil {
		return Programs{}, false
	}
	return in.programsAt(self)
}

func (in *Installer) programsAt(self string) (_ Programs, found bool) {
	const insideApp = "agentlight.app/Contents/MacOS"
	built := strings.TrimSuffix(filepath.Dir(self), filepath.FromSlash("/"+insideApp))
	bundled := isFolder(filepath.Join(built, "agentlight.app")) // the app is what gets installed, also if its plain twin runs
	if module, _ := files.Read(filepath.Join(built, "..", "go.mod"), 1<<20); !slices.Equal(firstWords(module), []string{"module", "agentlight"}) {
		return Programs{}, false
	}
	folder, names := filepath.Join(in.env.Home, ".local", "bin"), []string{"agentlight", "agentlight-hook"}
	if in.env.OS == "windows" {
		folder = filepath.Join(cmp.Or(in.env.Getenv("LOCALAPPDATA"), filepath.Join(in.env.Home, "AppData", "Local")), "Programs", "agentlight")
		names = []string{"agentlight.exe", "agentlight-hook.exe", "agentlight-tray.exe"}
	}
	p := Programs{Main: filepath.Join(folder, names[0]), copies: map[string]string{}, links: map[string]string{}}
	for _, name := range names {
		if bundled {
			p.links[filepath.Join(folder, name)] = "../libexec/" + insideApp + "/" + name
		} else {
			p.copies[filepath.Join(folder, name)] = filepath.Join(built, name)
		}
	}
	if !bundled {
		return p, true
	}
	err := fs.WalkDir(os.DirFS(built), "agentlight.app", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			p.copies[filepath.Join(folder, "..", "libexec", path)] = filepath.Join(built, path)
		}
		return err
	})
	return p, err == nil
}

func firstWords(text []byte) []string {
	line, _, _ := strings.Cut(string(text), "\n")
	return strings.Fields(line)
}

// InPlace reports whether this very build has been copied already.
func (p Programs) InPlace() bool {
	for path, source := range p.copies {
		if !files.SameContent(path, source) {
			return false
		}
	}
	_, err := os.Stat(p.Main)
	return err == nil
}

// InstallPrograms makes the copies, in place of those of an earlier build.
func (in *Installer) InstallPrograms(p Programs) error {
	all := slices.Concat(slices.Sorted(maps.Keys(p.copies)), slices.Sorted(maps.Keys(p.links)))
	var folders []string
	for _, path := range all {
		if target, err := os.Readlink(path); err == nil && target != p.links[path] {
			return fmt.Errorf("%s is a link of yours, to %s; the programs were not installed", paths.Short(path), target)
		}
		if script, _ := files.Read(path, 1<<20); bytes.HasPrefix(script, []byte("#!")) {
			return fmt.Errorf("%s is a script of yours; the programs were not installed", paths.Short(path))
		}
		folders = append(folders, filepath.Dir(path))
	}
	return in.editSetup(folders, func(receipt *setupReceipt) error {
		if receipt.Programs == nil {
			receipt.Programs = map[string]string{}
		}
		for _, path := range all {
			if err := p.place(path); err != nil {
				return fault(path, err)
			}
			receipt.Programs[path] = fingerprint(path)
		}
		return nil
	})
}

func (p Programs) place(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if target, isLink := p.links[path]; isLink {
		_ = os.Remove(path) // Symlink then says what is wrong
		return os.Symlink(target, path)
	}
	info, err := os.Stat(p.copies[path])
	if err != nil {
		return err
	}
	data, err := os.ReadFile(p.copies[path])
	if err != nil {
		return err
	}
	return files.Write(path, data, files.WriteOptions{Mode: info.Mode().Perm(), Durable: true})
}

// fingerprint is a link's target or a file's digest, and empty if there is neither.
func fingerprint(path string) string {
	target, _ := os.Readlink(path)
	return cmp.Or(target, hex.EncodeToString(fileSum(path)))
}

// RemovePrograms deletes what InstallPrograms copied, and returns the paths. A file that was replaced since is not ours, and stays.
func (in *Installer) RemovePrograms(o Options) (removed []string, _ error) {
	err := in.withBook(o, func(book *receiptBook) (failures error) {
		if book.Setup == nil {
			return nil
		}
		for _, path := range slices.Sorted(maps.Keys(book.Setup.Programs)) {
			if fingerprint(path) == book.Setup.Programs[path] {
				if err := in.removeProgram(path, o); err != nil {
					failures = errors.Join(failures, fault(path, err))
					continue
				}
				removed = append(removed, path)
			}
			delete(book.Setup.Programs, path) // a dry run's book is not saved
		}
		return failures
	})
	return removed, err
}

func (in *Installer) removeProgram(path string, o Options) error {
	if o.DryRun {
		return nil
	}
	err := os.Remove(path)
	if err != nil && in.env.OS == "windows" { // a running program cannot be deleted there, but it can be moved
		return os.Rename(path, filepath.Join(os.TempDir(), fmt.Sprint("removed-", os.Getpid(), "-", filepath.Base(path))))
	}
	return err
}
