//go:build unix

package files

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOnAFullDiskFleetingContentIsWrittenOverTheOld(t *testing.T) {
	path := filepath.Join(t.TempDir(), "record")
	full := WriteOptions{Fleeting: true, BeforeRename: func(string) error { return syscall.ENOSPC }}
	if err := Write(path, []byte("[]"), full); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("a new file gives %v", err)
	}
	_ = os.WriteFile(path, []byte("[1]"), 0o600)
	for _, c := range [][2]string{{"[1,2]", "[1,2]"}, {"[]", "[]   "}} {
		err := Write(path, []byte(c[0]), full)
		if got, _ := os.ReadFile(path); err != nil || string(got) != c[1] {
			t.Errorf("got %q, %v; want %q", got, err, c[1])
		}
	}
	full.Fleeting = false
	if err := Write(path, []byte("[3]"), full); !errors.Is(err, syscall.ENOSPC) {
		t.Errorf("lasting content gives %v", err)
	}
}
