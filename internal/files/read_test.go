package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadGivesTheFileUpToTheLimit(t *testing.T) {
	const limit = 3000
	path := filepath.Join(t.TempDir(), "file")
	if _, err := Read(path, limit); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	for _, size := range []int{0, 1, 511, 512, 513, 1024, limit, limit + 1} {
		content := strings.Repeat("0123456", size)[:size]
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Read(path, limit); err != nil || string(got) != content[:min(size, limit)] {
			t.Errorf("of %d bytes, got %d, %v", size, len(got), err)
		}
	}
}
