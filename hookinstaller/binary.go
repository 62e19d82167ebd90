package hookinstaller

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/internal/files"
	"agentlight/internal/paths"
)

// Refresh brings an installed hook, and installed plugins, up to this release.
// It also renews the backups. It touches no config, and installs nothing that
// is not installed. When all is current it only reads.
func (in *Installer) Refresh() error {
	if err := in.renewPrograms(); err != nil {
		_ = in.renewBackups() // its error would most likely be the same
		return err
	}
	return in.renewBackups()
}

func (in *Installer) renewPrograms() error {
	book, err := readReceipts(in.dirs)
	if err != nil || !in.hookStale(book) && len(in.stalePlugins(book)) == 0 {
		return err
	}
	return receiptEdit(in.dirs, func(book *receiptBook) error {
		var failures []error
		if in.hookStale(book) {
			failures = append(failures, in.placeHook(book))
		}
		for _, c := range in.stalePlugins(book) {
			failures = append(failures, applyInstall(book, c))
		}
		return errors.Join(failures...)
	})
}

func (in *Installer) hookStale(book *receiptBook) bool {
	if _, err := os.Stat(in.dirs.Hook()); err != nil && len(book.Installs) == 0 {
		return false
	}
	source, err := in.findHook()
	return err == nil && !in.hookIs(source) || !in.pointsHere()
}

// stalePlugins leaves out a plugin that the user has edited.
func (in *Installer) stalePlugins(book *receiptBook) []change {
	var changes []change
	for _, t := range in.remembered(book) {
		if receipt, known := book.Find(t.config); known && t.IsPlugin() {
			c, err := planInstall(book, t, hookconfig.Want{Env: in.env, Hook: in.dirs.Hook()})
			if err == nil && c.needed() && c.allowed(Options{}) == nil && digestOf(c.file.Data) == receipt.Written {
				changes = append(changes, c)
			}
		}
	}
	return changes
}

// BundledHook finds the hook that came with the running program.
func BundledHook() (string, error) {
	self, err := paths.Program()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return "", err
	}
	return hookNear(filepath.Dir(self))
}

func hookNear(folder string) (string, error) {
	for _, place := range []string{".", "../libexec/agentlight", "../lib/agentlight", "../libexec"} {
		path := filepath.Join(folder, place, paths.HookName())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is missing from %s; keep the two programs in one folder", paths.HookName(), paths.Short(folder))
}

// placeHook copies the hook to the path that configs name, so that moving or
// upgrading the program never changes a stored command.
func (in *Installer) placeHook(book *receiptBook) error {
	hook := in.dirs.Hook()
	source, err := in.findHook()
	if err != nil {
		return err
	}
	book.WillCreate(filepath.Dir(hook))
	if moved := in.dirs.Moved(in.env.OS, in.env.Home); len(moved) > 0 {
		book.WillCreate(filepath.Dir(paths.Reminder(in.env.Home)))
		_ = paths.Remember(in.env.Home, moved) // the variables may be set because the usual place is read-only
	}
	sweep(filepath.Dir(hook))
	if !in.pointsHere() {
		err = files.Write(paths.StatePointer(hook), []byte(in.dirs.State+"\n"), files.WriteOptions{Durable: true})
	}
	if err == nil && !in.hookIs(source) {
		var program []byte
		program, err = os.ReadFile(source)
		if err == nil {
			err = files.Write(hook, program, files.WriteOptions{Mode: 0o700, Durable: true})
		}
	}
	if err != nil {
		return fault(hook, err)
	}
	return nil
}

func (in *Installer) pointsHere() bool {
	dirs, err := paths.ForHook(in.dirs.Hook())
	_, missing := os.Stat(paths.StatePointer(in.dirs.Hook()))
	return err == nil && missing == nil && dirs.State == in.dirs.State
}

// hookIs reports whether the installed hook is a runnable copy of source.
func (in *Installer) hookIs(source string) bool {
	info, err := os.Stat(in.dirs.Hook())
	if err != nil || runtime.GOOS != "windows" && info.Mode()&0o100 == 0 {
		return false
	}
	installed := fileSum(in.dirs.Hook())
	return installed != nil && bytes.Equal(installed, fileSum(source))
}

// fileSum streams: the daemon calls it at each start, and should stay small.
func fileSum(path string) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, f); err != nil {
		return nil
	}
	return sum.Sum(nil)
}

// dropUnusedHook removes the hook once no config names it.
func (in *Installer) dropUnusedHook(book *receiptBook) {
	if len(book.Installs) > 0 || in.anyInstalled() {
		return
	}
	hook := in.dirs.Hook()
	sweep(filepath.Dir(hook))
	_ = os.Remove(paths.StatePointer(hook))
	if len(in.dirs.Moved(in.env.OS, in.env.Home)) > 0 {
		_ = paths.Remember(in.env.Home, nil)
	}
	// With AGENTLIGHT_HOME around the program itself, that hook is the only copy.
	if source, err := in.findHook(); err != nil || !files.Same(source, hook) {
		_ = os.Remove(hook)
	}
	if in.dirs.Data != in.dirs.Config {
		removeIfEmpty(filepath.Dir(hook), in.dirs.Data)
	}
}

func (in *Installer) anyInstalled() bool {
	return slices.ContainsFunc(in.Agents(), func(a Agent) bool { return a.Installed })
}
