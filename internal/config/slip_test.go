package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/internal/paths"
)

func TestASlipClosesEveryGuardAndNamesItsLine(t *testing.T) {
	const allowed = "control.enabled = true\npush.webhook_url = 'https://host/x'\n"
	want := Defaults()
	want.SideSignals, want.Screen, want.Usage.Enabled, want.Notify.Private = false, Screen{}, false, true
	for content, message := range map[string]string{
		"[light":                                     "config.toml:3:",
		"[notify]\nprivate = True":                   "config.toml:4:",
		"[notify]\n[light]\n[notify]\n[popin]":       "config.toml:5:2: table notify already exists",
		"[popin]\nhold = '7s'\nhold = '5s'\n":        "config.toml:5:1: key hold is already defined",
		"[notify]\n\n[Notify]":                       "config.toml:5: notify is written twice",
		"notify.quiet_projects = ['/a/[']":           "config.toml:3: notify.quiet_projects cannot be",
		"side_signals = [1]":                         "config.toml:3: side_signals cannot be",
		"\nscreen = { enabled = 'flase' }":           "config.toml:4: screen.enabled cannot be",
		"push.ntfy_url = 'https://me:secret@host/x'": "config.toml:3: push.ntfy_url cannot be that: ",
		"#" + strings.Repeat("x", maxSize):           "larger than 256 KiB",
	} {
		s, problems := Load(withFile(t, allowed+content).Settings())
		if got := fmt.Sprint(SlipIn(problems)); s != guarded(want) || s.Screen.Enabled || s.Control.Enabled || s.Push.Enabled() || !strings.Contains(got, message) {
			t.Errorf("%.40q: got %q and %+v, want %q", content, got, s, message)
		}
	}
	if got := guarded(Defaults()); got.SideSignals || got.Usage.Enabled || !got.Notify.Private || got.Screen != want.Screen {
		t.Errorf("closed guards are %+v", got)
	}
}

func TestAKeeperHoldsTheLastGoodSettingsThroughASlip(t *testing.T) {
	var k Keeper
	path := withFile(t, "").Settings()
	for _, step := range []struct {
		content string
		control bool
	}{{"control.enabled = true\n[", false}, {"control.enabled = true\ntypo = 1", true}, {"control.enabled = 'nay'", true}, {"", false}} {
		if err := os.WriteFile(path, []byte(step.content), 0o600); err != nil {
			t.Fatal(err)
		}
		if s, _ := k.Load(path); s.Control.Enabled != step.control {
			t.Errorf("%q: control is %t", step.content, s.Control.Enabled)
		}
	}
}

func TestSetMakesALinksTargetAndSparesAReadOnlyOne(t *testing.T) {
	dirs, target := paths.Under(t.TempDir()), filepath.Join(t.TempDir(), "dotfiles.toml")
	if err := os.Symlink(target, dirs.Settings()); err != nil {
		t.Skip(err)
	}
	err := Set(dirs, "popin.on", "never")
	if s, _ := Load(target); err != nil || s.Popin.On != "never" {
		t.Errorf("the link's target has %q, %v", s.Popin.On, err)
	}
	_ = os.Chmod(target, 0o400)
	if err := Set(dirs, "popin.on", "all"); err == nil || !strings.Contains(err.Error(), "dotfiles.toml: the file is read-only") {
		t.Errorf("a read-only target gives %v", err)
	}
}

func TestALinkToAMissingFileIsASlip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.Symlink("gone.toml", path); err != nil {
		t.Skip(err)
	}
	if s, problems := Load(path); s.Screen.Enabled || !strings.Contains(fmt.Sprint(SlipIn(problems)), "links to gone.toml, which is missing") {
		t.Errorf("got %v and %+v", problems, s.Screen)
	}
}
