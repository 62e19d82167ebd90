package hookinstaller

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func TestTOMLAsPeopleSaveItTakesHooksAndGetsItsBytesBack(t *testing.T) {
	const theirs = "[[hooks]]\nevent = \"Stop\"\ncommand = \"say done\" # mine\n"
	for name, original := range map[string]string{
		"empty":                "",
		"no final line end":    "model = \"k\"",
		"CRLF":                 "# mine\r\nmodel = \"k\"\r\n\r\n[providers.x]\r\nkey = 'v'\r\n",
		"BOM":                  "\ufeffmodel = \"k\"\n",
		"an empty list":        "hooks = []\n\n[models.a]\nsize = 1\n",
		"the user's own hook":  theirs + "\n[models.a]\nsize = 1\n",
		"a table inside text":  "note = '''\n[[hooks]]\ncommand = \"x\"\n'''\n",
		"hooks of a sub-table": "[plugin]\nhooks = [1]\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write(w.config("kimi"), original)
			before := w.tree()
			w.install("kimi")
			installed := w.read(w.config("kimi"))
			var config struct{ Hooks []map[string]any }
			w.check(toml.Unmarshal([]byte(strings.TrimPrefix(installed, "\ufeff")), &config))
			ours := slices.DeleteFunc(config.Hooks, func(hook map[string]any) bool { return hook["command"] == "say done" })
			w.same(len(ours), len(strings.Fields(w.events("kimi"))))
			for _, hook := range ours { // any other key would make Kimi drop every hook
				w.same(slices.Sorted(maps.Keys(hook)), []string{"command", "event", "timeout"})
			}
			w.same(strings.Contains(strings.ReplaceAll(installed, "\r\n", ""), "\n"), !strings.Contains(original, "\r\n"))
			w.same(w.install("kimi").Changed, false)
			w.uninstall("kimi")
			w.same(w.tree(), before)
		})
	}
}

func TestTOMLThatWasEditedSinceKeepsTheEdits(t *testing.T) {
	w := newWorld(t)
	w.write(w.config("kimi"), "model = \"k\"\n")
	w.install("kimi")
	const added = "\n# mine\n[[hooks]]\nevent = \"Stop\"\ncommand = \"say done\"\n"
	w.write(w.config("kimi"), "theme = \"dark\"\n"+w.read(w.config("kimi"))+added)
	w.uninstall("kimi")
	w.same(w.read(w.config("kimi")), "theme = \"dark\"\nmodel = \"k\"\n"+added)
}

func TestTOMLThatCannotTakeHooksIsNamedAndLeftAlone(t *testing.T) {
	for original, cause := range map[string]string{
		"a = 1\nb = \n": "line 2",
		"hooks = [{event = \"Stop\", command = \"x\"}]\n": "write each of those hooks as a [[hooks]] table",
		"[hooks]\na = 1\n": "cannot take [[hooks]] tables",
	} {
		w := newWorld(t)
		w.write(w.config("kimi"), original)
		_, err := w.Install(t.Context(), "kimi", Options{})
		if err == nil {
			t.Fatalf("%q was accepted", original)
		}
		w.contains(err.Error(), "config.toml", cause)
		w.same(w.read(w.config("kimi")), original)
	}
}

func TestAScriptTakesANameThatTheUserDoesNotOwn(t *testing.T) {
	w := newWorld(t)
	folder := w.config("cline")
	w.write(filepath.Join(folder, "TaskStart"), "#!/bin/sh\necho mine\n")
	w.write(filepath.Join(folder, "taskstart.sh"), "#!/bin/sh\necho mine too\n")
	before := w.tree()
	w.install("cline")
	w.contains(w.read(filepath.Join(folder, "TaskStart.bash")), "agentlight-hook", "cline TaskStart")
	w.same(w.read(filepath.Join(folder, "TaskStart")), "#!/bin/sh\necho mine\n")
	w.same(w.install("cline").Changed, false)
	w.uninstall("cline")
	w.same(w.tree(), before)
}

func TestAScriptThatTheUserReplacedStays(t *testing.T) {
	w := newWorld(t)
	folder := w.config("cline")
	w.install("cline")
	w.write(filepath.Join(folder, "PreToolUse"), "#!/bin/sh\necho mine\n")
	w.uninstall("cline")
	left, err := os.ReadDir(folder)
	w.check(err)
	w.same(len(left), 1)
	w.same(w.read(filepath.Join(folder, "PreToolUse")), "#!/bin/sh\necho mine\n")
}

func TestNoScriptIsWrittenWhenOneHasNoFreeName(t *testing.T) {
	w := newWorld(t)
	for _, ending := range []string{"", ".sh", ".bash", ".zsh"} {
		w.write(filepath.Join(w.config("cline"), "TaskError"+ending), "mine")
	}
	before := w.tree()
	_, err := w.Install(t.Context(), "cline", Options{})
	if err == nil {
		t.Fatal("the install went through")
	}
	w.contains(err.Error(), "every name that a hook for TaskError can have")
	w.same(w.tree(), before)
}

func TestEveryAgentLeavesAnEmptyHomeAsItWas(t *testing.T) {
	for _, system := range []string{"linux", "darwin", "windows"} {
		w := newWorld(t)
		w.env.OS = system
		before := w.tree()
		for _, agent := range w.Agents() {
			if _, err := w.Install(t.Context(), agent.Name, Options{}); err != nil {
				t.Errorf("%s on %s: %v", agent.Name, system, err)
			}
			w.uninstall(agent.Name)
			w.same(w.tree(), before)
		}
	}
}
