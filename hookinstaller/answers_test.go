package hookinstaller

import (
	"strings"
	"testing"

	"agentlight/internal/config"
)

func (w *world) setAnswers(value string) []Result {
	w.t.Helper()
	results, err := w.Set(config.AnswersKey, value)
	w.check(err)
	return results
}

func TestAnswersRewriteOneEntryAndPutItBack(t *testing.T) {
	for system, line := range map[string][2]string{
		"linux":   {" >/dev/null 2>&1 || true", " answer 2>/dev/null || true"},
		"windows": {" | sort; exit 0", " answer | sort; exit 0"},
	} {
		w := newWorld(t)
		w.env.OS = system
		const original = "{\r\n\t\"hooks\": {\"PermissionRequest\": [{\"hooks\": [{\"command\": \"mine\", \"timeout\": 5}]}]}\r\n}"
		path := w.config("claude")
		w.write(path, original)
		w.same(len(w.setAnswers("true")), 0) // it installs nothing
		w.install("claude")
		installedOn := w.read(path)
		w.install("codex")
		codex := w.read(w.config("codex"))

		w.same(len(w.setAnswers("false")), 1)
		off := w.read(path)
		w.same(len(w.setAnswers("on")), 1)
		w.same(w.read(path), installedOn)
		w.same(strings.NewReplacer("PermissionRequest"+line[1], "PermissionRequest"+line[0], "86400", "5").Replace(installedOn), off)
		w.same([]int{strings.Count(installedOn, line[1]), strings.Count(installedOn, "86400")}, []int{1, 1})
		w.same(w.read(w.config("codex")), codex)
		w.uninstall("claude")
		w.same(w.read(path), original)
	}
}

func TestAnswersSetByHandOweAnInstall(t *testing.T) {
	w := newWorld(t)
	w.install("claude")
	for _, value := range []string{"true", "false"} {
		w.write(w.dirs.Settings(), "answers.enabled = "+value)
		steps := w.Owed()
		if len(steps) != 1 || steps[0].Fix != "run `agentlight install claude`" {
			t.Fatalf("with %s the steps are %+v", value, steps)
		}
		w.install("claude")
		w.same(len(w.Owed()), 0)
	}
}
