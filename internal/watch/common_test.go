//go:build unix

package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestACommonFolderIsLookedIntoAndNeverWatched(t *testing.T) {
	home := withoutLinks(t.TempDir())
	t.Setenv("HOME", home)
	shuns, every := shunsCommon, lookEvery
	t.Cleanup(func() { shunsCommon, lookEvery = shuns, every })
	shunsCommon, lookEvery = true, 10*time.Millisecond
	if err := os.Mkdir(filepath.Join(home, "Library"), 0o700); err != nil {
		t.Fatal(err)
	}
	entry, own := filepath.Join(home, "Library/LaunchAgents/ours.plist"), filepath.Join(home, ".local/share/ours")
	w := watcher(t)
	w.AddFile(entry)
	w.Add(own)
	if list := w.notify.WatchList(); len(list) > 0 || w.Refused() != nil {
		t.Errorf("it watches %q, and complains of %v", list, w.Refused())
	}
	await(t, w, entry) // the first look reports all
	touch(t, entry)
	await(t, w, entry)
	touch(t, filepath.Join(own, "file"))
	await(t, w, own)
	if list := w.notify.WatchList(); len(list) != 1 || list[0] != own {
		t.Errorf("it watches %q", list)
	}
}
