//go:build unix

package proc

import "testing"

func TestAProgramThatNixWrapsKeepsItsName(t *testing.T) {
	for name, want := range map[string]string{
		".codex-wrapped": "codex", ".codex-wrapped_": "codex", "..cline-wrapped": "cline", ".opencode-wrapp": "opencode",
		".wezterm-gui-wr": "wezterm-gui", ".gnome-terminal": "gnome-terminal", ".cline": ".cline", "gift-wrapped": "gift-wrapped", ".a-w": ".a-w",
	} {
		if got := unwrapped(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
