//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agentlight/test/rig"
)

// selftestPasses runs a command that ends in `selftest --json`, and wants the named steps to have been tried and passed.
func selftestPasses(t *testing.T, w *rig.World, command []string, steps ...string) {
	t.Helper()
	p := w.Start(command[0], append(command[1:], "selftest", "--json")...)
	code := p.ExitCode()
	report := p.Output()[max(strings.Index(p.Output(), `{"version"`), 0):]
	t.Log(report)
	if code != 0 || gjson.Get(report, "checks.#").Int() != 8 || strings.Contains(report, filepath.Base(w.Root)) {
		t.Errorf("it ended with %d, or the report is incomplete or names a private path", code)
	}
	passed := gjson.Get(report, `checks.#.steps.#(status=="ok")#.name|@flatten`).Array()
	for _, step := range append(steps, "parent", "exit", "append while open", "hook deleted", "drawing", "menu entry", "quit") {
		if !slices.ContainsFunc(passed, func(name gjson.Result) bool { return name.Str == step }) {
			t.Errorf("%s did not pass", step)
		}
	}
}

func filesBelow(folder string) (found []string) {
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { found = append(found, path); return nil })
	return found
}

func TestSelftestPassesAndLeavesNothing(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*rig.World, ...rig.Without) *rig.Desktop{"xfce": (*rig.World).X11, "sway": (*rig.World).Sway} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			start(w)
			w.Setenv("CLAUDE_CONFIG_DIR", w.Path("work"))
			w.Setenv("TMPDIR", w.Path("tmp"))
			if err := os.Mkdir(w.Path("tmp"), 0o700); err != nil {
				t.Fatal(err)
			}
			before := filesBelow(w.Home)
			selftestPasses(t, w, []string{"agentlight"}, "sh", "icon", "same window in front", "withdrawal", "raise")
			if after := filesBelow(w.Home); !slices.Equal(after, before) {
				t.Errorf("the home held %q, and now holds %q", before, after)
			}
		})
	}
}
