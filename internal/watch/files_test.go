package watch

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

func watcher(t *testing.T) *Files {
	w := NewFiles()
	t.Cleanup(w.Close)
	return w
}

func touch(t *testing.T, path string) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
}

// await returns all that was reported up to one of the paths.
func await(t *testing.T, w *Files, paths ...string) []string {
	t.Helper()
	var seen []string
	for timeout := time.After(time.Minute); !slices.ContainsFunc(paths, func(p string) bool { return slices.Contains(seen, p) }); {
		select {
		case <-w.Ready():
			seen = append(seen, w.Take()...)
		case <-timeout:
			t.Fatalf("none of %v in %v", paths, seen)
		}
	}
	return seen
}

func TestFileIsFollowedIntoFoldersThatAppearAndItsNeighboursAreNot(t *testing.T) {
	w, dir := watcher(t), filepath.Join(t.TempDir(), "a", "b")
	file, other := filepath.Join(dir, "file"), filepath.Join(dir, "other")
	w.AddFile(file)
	for range 3 {
		touch(t, other)
		touch(t, file)
		if seen := await(t, w, file); slices.Contains(seen, other) {
			t.Errorf("reported %v", seen)
		}
		if err := os.RemoveAll(filepath.Dir(dir)); err != nil {
			t.Fatal(err)
		}
		await(t, w, file)
	}
	if w.RemoveFile(file); len(w.folders)+len(w.watched) > 0 {
		t.Errorf("still watching %v", w.watched)
	}
}

func TestFolderWithTwoNamesIsReportedUnderBoth(t *testing.T) {
	w, dir, link := watcher(t), t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(dir, link); err != nil {
		t.Skip(err)
	}
	w.Add(link)
	w.AddFile(filepath.Join(dir, "file"))
	touch(t, filepath.Join(dir, "file"))
	if seen := await(t, w, filepath.Join(dir, "file")); !slices.Contains(seen, filepath.Join(link, "file")) {
		t.Errorf("reported %v", seen)
	}
}

func TestOverflowReportsTheWholeFolder(t *testing.T) {
	w, dir := watcher(t), t.TempDir()
	w.Add(dir)
	for i := range maxPending + 1 {
		touch(t, filepath.Join(dir, strconv.Itoa(i)))
	}
	for deadline, full := time.Now().Add(time.Minute), false; !full && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		w.inbox.Lock()
		full = w.overflow
		w.inbox.Unlock()
	}
	await(t, w, dir)
	touch(t, filepath.Join(dir, "after"))
	await(t, w, filepath.Join(dir, "after"))
}

func TestAFolderIsPolledForAsLongAsItsWatchIsRefused(t *testing.T) {
	real := addWatch
	defer func() { addWatch = real }()
	addWatch = func(*fsnotify.Watcher, string) error { return syscall.ENOSPC }
	w, dir := watcher(t), t.TempDir()
	file := filepath.Join(dir, "file")
	w.Add(dir)
	if err := w.Refused(); err == nil || !strings.Contains(err.Error(), "max_user_watches") {
		t.Errorf("got %v", err)
	}
	await(t, w, dir)
	touch(t, file)
	await(t, w, file)
	_ = os.Remove(file)
	await(t, w, file)
	addWatch = real
	await(t, w, dir)
	if err := w.Refused(); err != nil || w.polling {
		t.Errorf("still polling: %v", err)
	}
	touch(t, file)
	await(t, w, file)
}

func TestADetachedCallNeverBlocksAndKeepsTheNewest(t *testing.T) {
	entered, got := make(chan struct{}, 9), make(chan int)
	call := Detach(2, func(n int) { entered <- struct{}{}; got <- n })
	call(0)
	<-entered
	for n := range 5 {
		call(n + 1)
	}
	if all := []int{<-got, <-got, <-got}; !slices.Equal(all, []int{0, 4, 5}) {
		t.Errorf("got %v", all)
	}
}
