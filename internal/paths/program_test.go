//go:build unix

package paths

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestProgramIsTheLinkThatItWasStartedByAlsoAfterAnUpgrade(t *testing.T) {
	self, _ := os.Executable()
	folder := t.TempDir()
	link, newer := filepath.Join(folder, "light"), filepath.Join(folder, filepath.Base(self))
	defer func(name string) { os.Args[0] = name }(os.Args[0])
	for _, c := range []struct{ target, started, path string }{{self, link, ""}, {newer, link, ""}, {newer, "light", folder}} {
		_ = os.Remove(link)
		if err := errors.Join(os.WriteFile(newer, nil, 0o700), os.Symlink(c.target, link)); err != nil {
			t.Fatal(err)
		}
		os.Args[0] = c.started
		t.Setenv("PATH", c.path)
		if got, err := Program(); got != link {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
