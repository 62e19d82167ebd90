package login

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAWidePathKeepsItsStartAndPrefersTheNewestNode(t *testing.T) {
	home := t.TempDir()
	var want []string
	for _, folder := range []string{".volta/bin", ".local/bin", ".nvm/versions/node/v22.1.0/bin", ".nvm/versions/node/v9.8.0/bin"} {
		want = append(want, filepath.Join(home, folder))
		if err := os.MkdirAll(filepath.Join(home, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	got := slices.DeleteFunc(filepath.SplitList(WidenPath(want[0], home)), func(folder string) bool { return slices.Contains(usualFolders, folder) })
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
