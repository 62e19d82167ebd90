package files

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAChangeMadeMeanwhileIsNeverOverwritten(t *testing.T) {
	for name, with := range map[string]Content{"write": {Data: []byte("ours"), Exists: true}, "remove": {}} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "config")
			err := os.WriteFile(path, []byte("old"), 0o600)
			file, readErr := ReadUserFile(path)
			if err := errors.Join(err, readErr, os.WriteFile(path, []byte("new"), 0o600)); err != nil {
				t.Fatal(err)
			}
			err = file.Replace(with)
			left, _ := os.ReadDir(filepath.Dir(path))
			if data, _ := os.ReadFile(path); !errors.Is(err, ErrChanged) || string(data) != "new" || len(left) != 1 {
				t.Errorf("got %v, and the folder holds %v with %q", err, left, data)
			}
		})
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, MaxUserFile+1)); err != nil {
		t.Fatal(err)
	}
	if file, err := ReadUserFile(path); err == nil || file.Data != nil {
		t.Errorf("got %d bytes and %v", len(file.Data), err)
	}
}
