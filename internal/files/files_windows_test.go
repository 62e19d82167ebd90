package files

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/windows"
)

func TestAFileIsReadWhileARenameStillHoldsIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("new"), 0o600); err != nil {
		t.Fatal(err)
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	held, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.DELETE, share, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = windows.CloseHandle(held), os.Remove(path) }()
	if got, err := Read(path, 10); string(got) != "new" {
		t.Errorf("got %q, %v", got, err)
	}
}
