package config

import (
	"os"
	"testing"

	"agentlight/internal/paths"
)

func TestAGlobMatchesAWholeFolderAcrossSlashes(t *testing.T) {
	const globs Globs = "~/scratch/*\n*/tmp-?\n/srv/site/"
	for folder, want := range map[string]bool{
		"/home/[a]/scratch/x/y": true, "/a/b/tmp-1": true, "/srv/site": true,
		"/home/[a]/scratch": false, "/scratch/x": false, "/a/tmp-12": false, "/srv/site/docs": false, "": false,
	} {
		if got := globs.Match("/home/[a]", folder); got != want {
			t.Errorf("%q: got %v", folder, got)
		}
	}
}

func TestAListIsReadAndReplacedInPlace(t *testing.T) {
	dirs := paths.Under(t.TempDir())
	const before, after = "[notify]\nquiet_projects = ", " # mine\nsound = true\n"
	if err := os.WriteFile(dirs.Settings(), []byte(before+"[\n  'a,]', # ]\n  \"b\",\n]"+after), 0o600); err != nil {
		t.Fatal(err)
	}
	if s, problems := Load(dirs.Settings()); s.Notify.QuietProjects != "a,]\nb" || problems != nil {
		t.Errorf("got %q, %v", s.Notify.QuietProjects, problems)
	}
	for value, want := range map[string]string{"/tmp/*, ~/é": `["/tmp/*","~/é"]`, `["a,b"]`: `["a,b"]`, "": "[]"} {
		err := Set(dirs, "notify.quiet_projects", value)
		if got, _ := os.ReadFile(dirs.Settings()); err != nil || string(got) != before+want+after {
			t.Errorf("%q gives %q, %v", value, got, err)
		}
	}
	for _, bad := range []string{"a[", "[1]", `["a"`} {
		if Set(dirs, "notify.quiet_projects", bad) == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}
