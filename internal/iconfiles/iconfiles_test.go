package iconfiles

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyOurOwnIconsAreRemoved(t *testing.T) {
	for _, name := range []string{"TMPDIR", "TMP", "HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	var plain bytes.Buffer
	if err := png.Encode(&plain, image.NewRGBA(image.Rect(0, 0, 2, 2))); err != nil {
		t.Fatal(err)
	}
	ours := Marked(plain.Bytes())
	if _, err := png.Decode(bytes.NewReader(ours)); err != nil {
		t.Fatalf("a marked picture is no PNG: %v", err)
	}
	cache, _ := os.UserCacheDir()
	temp := os.TempDir()
	saved := []struct {
		path  string
		data  []byte
		stays bool
	}{
		{filepath.Join(temp, "systray_temp_icon_1"), append([]byte("an ICO's header"), ours...), false},
		{filepath.Join(temp, "systray_temp_icon_2"), plain.Bytes(), true},
		{filepath.Join(temp, "the user's copy.png"), ours, true},
		{filepath.Join(temp, "beeep", "1.png"), ours, false},
		{filepath.Join(cache, "beeep", "1.png"), ours, false},
		{filepath.Join(cache, "beeep", "2.png"), plain.Bytes(), true},
	}
	for _, file := range saved {
		if os.MkdirAll(filepath.Dir(file.path), 0o700) != nil || os.WriteFile(file.path, file.data, 0o600) != nil {
			t.Fatalf("cannot write %s", file.path)
		}
	}
	Remove()
	for _, file := range saved {
		if _, err := os.Stat(file.path); (err == nil) != file.stays {
			t.Errorf("%s: %v", file.path, err)
		}
	}
	if _, err := os.Stat(filepath.Join(temp, "beeep")); err == nil {
		t.Error("the emptied folder stays")
	}
}
