package config

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"agentlight/internal/paths"
)

func TestAValueThatIsNotTextNamesItsLineAndIsNotUsed(t *testing.T) {
	for _, line := range []string{"command = \"say caf\xe9\"", "command = '''# caf\xe9'''", "quiet_projects = ['~/caf\xe9']"} {
		s, problems := decode("config.toml", []byte("[notify] # caf\xe9\n"+line+"\n"))
		if got := fmt.Sprint(SlipIn(problems)); !strings.HasPrefix(got, "config.toml:2: the text is not UTF-8") || strings.Contains(fmt.Sprint(s), "caf") {
			t.Errorf("%q gives %s and %v", line, got, s.Notify)
		}
	}
	if s, problems := decode("config.toml", []byte("notify.command = 'say café' # caf\xe9\n")); s.Notify.Command != "say café" || problems != nil {
		t.Errorf("got %q and %v", s.Notify.Command, problems)
	}
}

func TestSetRefusesWhatCouldNotBeReadBack(t *testing.T) {
	dirs := paths.Under(t.TempDir())
	before := "#" + strings.Repeat("x", maxSize-10) + "\n"
	if err := os.WriteFile(dirs.Settings(), []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	for value, want := range map[string]string{"say done": "would be larger than 256 KiB", "caf\xe9": "not UTF-8"} {
		err := Set(dirs, "notify.command", value)
		if after, _ := os.ReadFile(dirs.Settings()); !strings.Contains(fmt.Sprint(err), want) || string(after) != before {
			t.Errorf("%q gives %v, and a file of %d bytes", value, err, len(after))
		}
	}
}
