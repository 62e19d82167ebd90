package config

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"agentlight/internal/paths"
)

func listed(t *testing.T, dirs paths.Dirs) string {
	t.Helper()
	if err := ListDefaults(dirs); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(dirs.Settings())
	return string(data)
}

var listedSetting = regexp.MustCompile(`(?m)^# ([a-z_.]+ = )`)

// keepsEveryLine reports whether after is before with lines added.
func keepsEveryLine(before, after string) bool {
	for line := range strings.Lines(before) {
		var found bool
		if _, after, found = strings.Cut(after, line); !found {
			return false
		}
	}
	return true
}

func TestANewFileListsEverySettingReadyToBeUncommented(t *testing.T) {
	dirs := paths.Under(t.TempDir())
	content := listed(t, dirs)
	uncommented := listedSetting.ReplaceAllString(content, "$1")
	for _, file := range []paths.Dirs{dirs, withFile(t, uncommented)} {
		if s, problems := Load(file.Settings()); s != Defaults() || len(problems) > 0 {
			t.Errorf("got %+v, %v", s, problems)
		}
	}
	lines, _ := keyLines([]byte(uncommented))
	for _, key := range Keys() {
		if lines[key.Name] == 0 {
			t.Errorf("%s is not in\n%s", key.Name, content)
		}
	}
}

func TestListingKeepsWhatTheUserWroteAndHappensOnce(t *testing.T) {
	for _, before := range []string{
		"# mine\nversion = 1\n\n[popin] # why\nhold = '9s'\n\n# about the light\n[light]\nstyle = 'minimal'",
		"side_signals = false\r\n[Popin]\r\nmotion = false\r\n",
		"popin.hold = '9s'\n",
		"popin = { hold = '9s' } # caf\xe9\n",
		"[notify]\nquiet_projects = [\n  '~/a',\n  '~/b',\n]\n",
	} {
		dirs := withFile(t, before)
		want, _ := Load(dirs.Settings())
		after := listed(t, dirs)
		got, problems := Load(dirs.Settings())
		if got != want || len(problems) > 0 || !keepsEveryLine(before, after) || len(listedSetting.FindAllString(after, -1)) != len(Keys()) {
			t.Errorf("%q became, with the problems %v:\n%s", before, problems, after)
		}
		if again := listed(t, dirs); again != after {
			t.Errorf("%q was listed twice:\n%s", before, again)
		}
	}
}

func TestSetPutsAValueBelowItsListedDefault(t *testing.T) {
	for _, key := range Keys() {
		dirs := paths.Under(t.TempDir())
		before := listed(t, dirs)
		if err := Set(dirs, key.Name, key.Default); err != nil {
			t.Fatal(err)
		}
		after, line := listed(t, dirs), strings.TrimPrefix(key.Name, tableOf(key.Name))+" = "+literal(key.Value(Defaults()))+"\n"
		if strings.Replace(after, "# "+line+line, "# "+line, 1) != before || after == before {
			t.Errorf("%s gave\n%s", key.Name, after)
		}
	}
}
