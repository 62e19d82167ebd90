package paths

import (
	"path/filepath"
	"testing"
)

func TestFoldersFollowTheEnvironment(t *testing.T) {
	home, moved := t.TempDir(), t.TempDir()
	env := map[string]string{"XDG_STATE_HOME": moved, "XDG_CONFIG_HOME": "relative", "LOCALAPPDATA": moved}
	in := func(parts ...string) string { return filepath.Join(append(parts, "agentlight")...) }
	for goos, want := range map[string]Dirs{
		"linux":   {Config: in(home, ".config"), State: in(moved), Data: in(home, ".local", "share")},
		"windows": {Config: in(home, "AppData", "Roaming"), State: in(moved), Data: in(moved)},
	} {
		if got, err := fromEnv(goos, home, func(name string) string { return env[name] }); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", goos, got, err)
		}
	}
	if _, err := fromEnv("linux", "", func(string) string { return "" }); err == nil {
		t.Error("no home and no error")
	}
}
