package config

import "testing"

func TestPageAddressIsAnOriginAsBrowsersSpellIt(t *testing.T) {
	key, _ := Lookup("web.url")
	for typed, want := range map[string]string{
		"https://Desk.Example.org/":     "https://desk.example.org/#session=box%3Aclaude-1",
		"https://desk.example.org:443":  "https://desk.example.org/#session=box%3Aclaude-1",
		"https://desk.example.org:8443": "https://desk.example.org:8443/#session=box%3Aclaude-1",
		"":                              "",
	} {
		var s Settings
		if err := key.set(&s, typed); err != nil || s.Web.CardLink("box:claude-1") != want {
			t.Errorf("%q gives %q (%v), want %q", typed, s.Web.CardLink("box:claude-1"), err, want)
		}
	}
	for _, typed := range []string{"http://desk.example.org", "desk.example.org", "https://a.org/light", "https://me:pw@a.org", "https://a.org?x", "https://bücher.org"} {
		if key.set(new(Settings), typed) == nil {
			t.Errorf("%q was accepted", typed)
		}
	}
}
