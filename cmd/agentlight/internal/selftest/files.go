package selftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"agentlight/internal/desktop"
	"agentlight/internal/files"
	"agentlight/internal/watch"
)

// watchedFile is one file under a watch.
type watchedFile struct {
	ctx     context.Context
	path    string
	watcher *watch.Files
}

var errUnheard = errors.New("the watch did not report it")

// hears makes a change once earlier ones have died down, and waits for its report.
func (f watchedFile) hears(wait time.Duration, change func() error) error {
	for quiet := false; !quiet; {
		select {
		case <-f.watcher.Ready():
			f.watcher.Take()
		case <-time.After(50 * time.Millisecond):
			quiet = true
		}
	}
	if err := change(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(f.ctx, wait)
	defer cancel()
	for {
		select {
		case <-f.watcher.Ready():
			if slices.Contains(f.watcher.Take(), f.path) {
				return nil
			}
		case <-ctx.Done():
			return errUnheard
		}
	}
}

func (f watchedFile) write() error {
	return files.Write(f.path, []byte("whole\n"), files.WriteOptions{})
}

func checkFiles(ctx context.Context, c *Check, folder string) {
	if err := os.Mkdir(folder, 0o700); err != nil {
		c.report("folder", err)
		return
	}
	// The first watch opens the list of mounts, which stays open for the life of the process.
	first := watch.NewFiles()
	first.AddFile(filepath.Join(folder, "log"))
	first.Close()
	before, countable := openDescriptors()
	f := watchedFile{ctx, filepath.Join(folder, "log"), watch.NewFiles()}
	f.watcher.AddFile(f.path)
	c.report("watch", f.watcher.Refused())
	c.report("create", f.hears(patience, f.write))
	c.report("replace", f.hears(patience, f.write))
	how, err := f.appendWhileOpen()
	c.measure("append while open", how, err)
	c.report("replace under a reader", f.hears(patience, func() error {
		reader, err := os.Open(f.path)
		if err != nil {
			return err
		}
		time.AfterFunc(20*time.Millisecond, func() { _ = reader.Close() }) // Windows lets the writer through only then
		return f.write()
	}))
	c.report("delete", f.hears(patience, func() error { return os.Remove(f.path) }))
	f.watcher.Close()
	if !countable {
		c.report("descriptors", desktop.NotAllowed("the system does not list them"))
		return
	}
	var after int
	err = eventually(ctx, func() error {
		after, _ = openDescriptors()
		if after > before {
			return fmt.Errorf("%d are open after the watch, and %d were before", after, before)
		}
		return nil
	})
	c.measure("descriptors", fmt.Sprint(after, " in use"), err)
}

// appendWhileOpen writes as an agent writes its log.
func (f watchedFile) appendWhileOpen() (how string, err error) {
	log, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = log.Close() }()
	wait := patience
	if runtime.GOOS == "windows" {
		wait = time.Second
	}
	err = f.hears(wait, func() error { _, err := log.WriteString("more\n"); return err })
	if runtime.GOOS != "windows" || !errors.Is(err, errUnheard) {
		return "", err
	}
	content, err := os.ReadFile(f.path) // there, the daemon polls
	return "by a poll", cmp.Or(err, expect(string(content), "whole\nmore\n"))
}

func openDescriptors() (count int, countable bool) {
	if runtime.GOOS == "windows" {
		return 0, false
	}
	list, err := os.Open("/dev/fd")
	if err != nil {
		return 0, false
	}
	defer func() { _ = list.Close() }()
	names, err := list.Readdirnames(-1)
	return len(names), err == nil
}
