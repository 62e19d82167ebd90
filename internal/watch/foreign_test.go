package watch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"agentlight/internal/stall"
)

func TestAFolderThatStallsUnderItsWatchIsLeftBehindUntilItAnswers(t *testing.T) {
	reads, answer, stuck := stall.NewGroup(), make(chan struct{}), make(chan struct{})
	farDir, near := withoutLinks(t.TempDir()), filepath.Join(t.TempDir(), "near")
	far := filepath.Join(farDir, "far")
	stallFar := sync.OnceFunc(func() {
		stall.NewGroup().Start(farDir, func() { <-answer }, nil) // whatever opens it next waits behind this
		close(stuck)
		<-answer
	})
	addWatch = func(w *fsnotify.Watcher, dir string) error {
		if dir == farDir {
			stallFar()
		}
		return w.Add(dir)
	}
	defer func() { addWatch = (*fsnotify.Watcher).Add }()
	f := NewForeign(reads)
	defer f.Close()
	await := func(what string, holds func(changed []string) bool) {
		t.Helper()
		for changed, deadline := []string(nil), time.After(time.Minute); !holds(changed); {
			select {
			case <-reads.C:
				reads.Deliver()
			case <-f.Ready():
				changed = f.Take()
			case <-deadline:
				t.Fatal("waited in vain for", what)
			}
		}
	}
	changeOf := func(path string) func([]string) bool {
		return func(changed []string) bool { return slices.Contains(changed, path) }
	}
	f.Set(far, true)
	await("the folder to open", func([]string) bool { return f.folders[farDir].opening == nil })
	<-stuck
	f.Set(near, true)
	await("the other watch to begin", changeOf(near))
	await("the problem", func([]string) bool { return errors.Is(reads.Err(), stall.ErrStalled) })
	if err := os.WriteFile(near, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	await("the other file's change", changeOf(near))
	close(answer)
	await("the stalled watch to begin", changeOf(far))
	if err := reads.Err(); err != nil {
		t.Error(err)
	}
}
