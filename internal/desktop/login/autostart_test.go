//go:build unix

package login

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func scratchHome(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("AGENTLIGHT_HOME", "")
}

func TestOnThenOffLeavesNoEntry(t *testing.T) {
	scratchHome(t)
	self, _ := os.Executable()
	if _, err := EnableAutostart(); err != nil {
		t.Fatal(err)
	}
	if got, want := AutostartStatus(), (Autostart{On: true, Registered: true, Place: place(), Program: self}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for range 2 {
		if _, err := DisableAutostart(); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := os.Stat(filepath.Dir(place())); err == nil || AutostartStatus().Registered {
		t.Error("something is left")
	}
}

func TestAnEntryWhoseProgramIsGoneIsOff(t *testing.T) {
	scratchHome(t)
	if err := write("/moved/agentlight"); err != nil {
		t.Fatal(err)
	}
	if state := AutostartStatus(); state.On || !state.Registered || !strings.Contains(state.Problem, "gone") {
		t.Errorf("got %+v", state)
	}
}

func TestAnEntryThatMayDisappointSaysWhy(t *testing.T) {
	self, _ := os.Executable()
	for _, c := range []struct{ program, desktop, want string }{
		{self, "ubuntu:GNOME", ""},
		{self, "sway:wlroots", "sway does not read the entry by itself; add `exec " + self + "` to its config"},
		{"/bin/sh", "XFCE", "the entry starts another copy, /bin/sh; run `agentlight autostart on` to start this one"},
	} {
		t.Setenv("XDG_CURRENT_DESKTOP", c.desktop)
		if got := fmt.Sprint(Autostart{On: true, Program: c.program}.Caveats()); got != "["+c.want+"]" {
			t.Errorf("%s on %s: got %q", c.program, c.desktop, got)
		}
	}
}

func TestALinkOnPathIsPreferredToItsVersionedTarget(t *testing.T) {
	self, _ := os.Executable()
	link := filepath.Join(t.TempDir(), "agentlight")
	if err := os.Symlink(self, link); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(link))
	if got, err := TrayProgram(); got != link {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestTheExecLineIsEscapedAsTheSpecificationSays(t *testing.T) {
	const want = `Exec=env "AGENTLIGHT_HOME=/l h" "/Ann O'Neil/\\$x/100%%/\\"/\\\\/agentlight" tray` + "\n"
	if got := (desktopEntry{}).encode(`/Ann O'Neil/$x/100%/"/\/agentlight`, []string{"AGENTLIGHT_HOME=/l h"}); !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestADesktopsOwnSwitchIsNoticed(t *testing.T) {
	for _, line := range []string{"Hidden=true\n", "X-GNOME-Autostart-enabled = false\r\n"} {
		if entry := (desktopEntry{}); !entry.decode(entry.encode("/p", nil) + line).disabled {
			t.Errorf("%q was missed", line)
		}
	}
}

func FuzzEachFormatGivesItsProgramBack(f *testing.F) {
	f.Add(`/Ann O'Neil/R&D <1>/\s/用户/agentlight`)
	f.Fuzz(func(t *testing.T, program string) {
		for _, format := range []format{desktopEntry{}, launchAgent{}} {
			format.decode(program)
			got := format.decode(format.encode(program, []string{"AGENTLIGHT_HOME=/home"}))
			if storable(program) && strings.TrimSpace(program) == program && got != (entry{program: program}) {
				t.Errorf("%T gave %+v", format, got)
			}
		}
	})
}

func TestFoldersSetOnlyInTheShellReachTheLoginSession(t *testing.T) {
	scratchHome(t)
	config, state := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	t.Setenv("XDG_STATE_HOME", state)
	if _, err := EnableAutostart(); err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CONFIG_HOME", "")
	entry, _ := os.ReadFile(place())
	if !strings.Contains(string(entry), config) || !strings.Contains(string(entry), state) {
		t.Errorf("the desktop finds\n%s", entry)
	}
}

func TestALinkedEntryStaysALink(t *testing.T) {
	scratchHome(t)
	target := filepath.Join(t.TempDir(), "entry")
	if err := errors.Join(os.MkdirAll(filepath.Dir(place()), 0o700), os.Symlink(target, place())); err != nil {
		t.Fatal(err)
	}
	if _, err := EnableAutostart(); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.Readlink(place()); got != target || !AutostartStatus().On {
		t.Errorf("the link leads to %q, and the status is %+v", got, AutostartStatus())
	}
}

func TestAnEditedEntryIsSetAsideBeforeItIsReplacedOrRemoved(t *testing.T) {
	for _, change := range []func() ([]string, error){EnableAutostart, DisableAutostart} {
		scratchHome(t)
		for range 2 {
			if notes, err := EnableAutostart(); err != nil || notes != nil {
				t.Fatal(notes, err)
			}
		}
		entry, _ := os.ReadFile(place())
		mine := string(entry) + "X-GNOME-Autostart-Delay=5\n"
		if err := os.WriteFile(place(), []byte(mine), 0o600); err != nil {
			t.Fatal(err)
		}
		notes, err := change()
		_, path, _ := strings.Cut(strings.Join(notes, ""), "set aside in ~")
		if kept, _ := os.ReadFile(os.Getenv("HOME") + strings.TrimSuffix(path, ".")); err != nil || string(kept) != mine {
			t.Errorf("%q, %v: kept %q", notes, err, kept)
		}
	}
}

func TestAnEditedLauncherStays(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	path, ours := filepath.Join(os.Getenv("XDG_DATA_HOME"), launcherName), string(launcher(`/a\b/agentlight`))
	for text, stays := range map[string]bool{ours: false, strings.Replace(ours, "Icon=agentlight", "Icon=mine", 1): true} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600), RemoveLauncher()); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(path); (err == nil) != stays || (EditedLauncher() == path) != stays {
			t.Errorf("%v for\n%s", err, text)
		}
	}
}
