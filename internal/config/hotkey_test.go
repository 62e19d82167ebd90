package config

import "testing"

func TestAHotkeyIsReadLooselyAndNeverSwallowsTyping(t *testing.T) {
	const refused = "refused"
	for value, want := range map[string]string{
		"": "", "Alt + Ctrl + A": "ctrl+alt+a", "cmd+shift+space": "shift+super+space", "f9": "f9", "ctrl+f": "ctrl+f", "win+7": "super+7",
		"a": refused, "f": refused, "7": refused, "shift+a": refused, "ctrl+": refused, "ctrl+alt": refused, "ctrl+f13": refused, "hyper+a": refused, "ctrl+é": refused,
	} {
		key, err := ParseHotkey(value)
		got := key.String()
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q is %q, want %q", value, got, want)
		}
	}
}
