package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentlight/internal/paths"
)

func withFile(t testing.TB, content string) paths.Dirs {
	dirs := paths.Under(t.TempDir())
	if err := os.WriteFile(dirs.Settings(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return dirs
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	plain := "[popin]\nhold = \"90s\"\nmotion = false\n"
	for name, content := range map[string]string{
		"plain":           plain,
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16":          "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00",
		"Latin-1 comment": "# caf\xe9\n" + plain,
		"dotted, loosely": "Popin.Hold = ' 1m 30s '\nPopin.motion = \"Off\"",
		"from a newer":    "version = 2\nfuture = 1\n" + plain,
	} {
		s, problems := Load(withFile(t, content).Settings())
		if len(problems) > 0 || s.Popin.Hold != 90*time.Second || s.Popin.Motion {
			t.Errorf("%s: %+v, %v", name, s.Popin, problems)
		}
	}
}

func TestWhatIsWrongIsNamedAndHasItsDefault(t *testing.T) {
	for content, want := range map[string]string{
		"[popin]\nhold = 7":         `popin.hold cannot be "7": use a duration with its unit`,
		"[popin]\nhold = '11m'":     "use 1s to 10m",
		"[popin]\non = 'sometimes'": "use one of all, attention, requests, never",
		"[light]\nworking = 'red'":  "light.stopped already has red",
		"popin = 3":                 `no setting "popin"`,
	} {
		s, problems := Load(withFile(t, content).Settings())
		if got := fmt.Sprint(errors.Join(problems...)); s != Defaults() || !strings.Contains(got, want) {
			t.Errorf("%.40q: got %q, want %q", content, got, want)
		}
	}
}

func TestOneBrokenLineDoesNotCostTheOthers(t *testing.T) {
	s, problems := Load(withFile(t, "side_signals = false\n[popin]\nhold = 9s\non = 'never'\n").Settings())
	if s.SideSignals || s.Popin.On != "never" || len(problems) != 1 || !strings.Contains(problems[0].Error(), "config.toml:3:") {
		t.Errorf("%+v, %v", s, problems)
	}
}

func TestSetChangesOnlyItsValue(t *testing.T) {
	for _, c := range []struct{ before, key, value, after string }{
		{"", "popin.hold", "90s", "version = 1\n\n[popin]\nhold = \"1m30s\"\n"},
		{"# mine\n[popin]\nhold  = '7s' # why\n", "popin.hold", "9s", "# mine\n[popin]\nhold  = \"9s\" # why\n"},
		{"[popin]\r\non = 'all'\r\n\r\n[light]\r\n", "popin.motion", "no", "[popin]\r\non = 'all'\r\nmotion = false\r\n\r\n[light]\r\n"},
		{"[popin]\nmotion = true", "side_signals", "off", "side_signals = false\n[popin]\nmotion = true\n"},
		{"popin.on = 'all'\n", "popin.hold", "1s", "popin.on = 'all'\npopin.hold = \"1s\"\n"},
		{"popin = { motion = true } # caf\xe9\n", "popin.motion", "false", "popin = { motion = false } # caf\xe9\n"},
		{"[popin]\nhold = 7\n", "popin.hold", "7s", "[popin]\nhold = \"7s\"\n"},
	} {
		dirs := withFile(t, c.before)
		err := Set(dirs, c.key, c.value)
		if got, _ := os.ReadFile(dirs.Settings()); err != nil || string(got) != c.after {
			t.Errorf("%q: got %q, %v; want %q", c.before, got, err, c.after)
		}
	}
}

func TestSetLeavesABrokenFileAloneAndFollowsALink(t *testing.T) {
	broken := withFile(t, "[popin\n")
	err := Set(broken, "popin.on", "never")
	if got, _ := os.ReadFile(broken.Settings()); err == nil || string(got) != "[popin\n" {
		t.Errorf("got %q, %v", got, err)
	}
	target, linked := withFile(t, "version = 1\n"), paths.Under(t.TempDir())
	if err := os.Symlink(target.Settings(), linked.Settings()); err != nil {
		t.Skip(err)
	}
	err = Set(linked, "popin.on", "never")
	if s, _ := Load(target.Settings()); err != nil || s.Popin.On != "never" {
		t.Errorf("the link's target has %q, %v", s.Popin.On, err)
	}
}

func TestVersion1SettingsStillOpenWhole(t *testing.T) {
	s, problems := Load(filepath.Join("testdata", "config-v1.toml"))
	if len(problems) > 0 || s.Light.Waiting != "orange" || s.Popin.Hold != 9*time.Second || s.SideSignals {
		t.Errorf("%+v, %v", s, problems)
	}
}

func FuzzSetKeepsEveryOtherSetting(f *testing.F) {
	f.Add("[popin]\nhold = '9s'\non = \"\"\"\nall\"\"\"\n[light]\nstyle = 'minimal'")
	f.Add("popin = { hold = '9s' }\n[[x]]\ny = [1,\n2]")
	f.Fuzz(func(t *testing.T, content string) {
		dirs := withFile(t, content)
		want, _ := Load(dirs.Settings())
		if Set(dirs, "popin.on", "never") == nil {
			want.Popin.On = "never"
		}
		if got, _ := Load(dirs.Settings()); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	})
}
