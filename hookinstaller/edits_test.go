package hookinstaller

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/assets"
	"agentlight/internal/files"
)

func (w *world) edit(path, from, to string) {
	w.t.Helper()
	w.contains(w.read(path), from)
	w.write(path, strings.Replace(w.read(path), from, to, 1))
}

// holders lists the files in the home that hold a text.
func (w *world) holders(text string) (names []string) {
	for name, content := range w.tree() {
		if strings.Contains(content, text) {
			names = append(names, filepath.Base(name))
		}
	}
	return names
}

func TestAnEditInsideAnEntryOfOursIsSetAsideAndNeverPrinted(t *testing.T) {
	for name, c := range map[string]struct{ agent, script, from, to string }{
		"a key in the entry":  {"claude", "", `"timeout": 5`, `"timeout": 5, "statusMessage": "MINE"`},
		"a key in its group":  {"claude", "", `"hooks": [`, `"matcher": "MINE", "hooks": [`},
		"a changed value":     {"gemini", "", `"name": "agentlight"`, `"name": "MINE"`},
		"a comment":           {"gemini", "", `"timeout": 5000`, `"timeout": 5000 /* MINE */`},
		"in the status line":  {"claude", "", `"statusLine": {`, `"statusLine": {"padding": "MINE",`},
		"a line in a plugin":  {"pi", "", "const hook", "// MINE \xe9\nconst hook"},
		"a line in a script":  {"cline", "TaskStart", "# Installed", "echo MINE \xe9\n# Installed"},
		"a script's own line": {"cline", "TaskStart", "|| true", "|| echo MINE"},
	} {
		for _, again := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				w := newWorld(t)
				_, err := w.Install(t.Context(), c.agent, Options{StatusLine: true})
				w.check(err)
				w.edit(filepath.Join(w.config(c.agent), c.script), c.from, c.to)
				dry, err := w.Uninstall(c.agent, Options{DryRun: true})
				w.check(err)
				w.same([]any{strings.Contains(dry.Diff, "MINE"), len(w.holders("MINE"))}, []any{false, 1})
				var notes []string
				if again {
					notes = w.install(c.agent).Notes
				}
				notes = append(notes, w.uninstall(c.agent).Notes...)
				w.check(w.Purge())
				kept := w.holders(c.to)
				w.same(len(kept), 1)
				w.contains(strings.Join(notes, "\n"), "set-aside", kept[0])
			})
		}
	}
}

func TestLinesOfTheUsersInOurTablesStay(t *testing.T) {
	const provider, theirHook = "[providers.main]\ntype = \"kimi\"\n", "[[hooks]]\nevent = \"Stop\"\ncommand = \"say\"\n"
	const emptyList = "hooks = [\n  # { event = \"Stop\" },\n]\n"
	for name, c := range map[string]struct{ before, appended, want string }{
		"a key":                   {provider, "api_key = 'k'\n", provider + "api_key = 'k'\n"},
		"a key that is taken":     {provider, "type = '''\nx'''\n", provider + "# type = '''\n# x'''\n"},
		"a key of a hook":         {provider, "matcher = 'x'\n", provider + "# matcher = 'x'\n"},
		"a key below their hook":  {theirHook, "api_key = 'k'\n", theirHook + "# api_key = 'k'\n"},
		"a comment in empty list": {"\ufeff" + emptyList, "# mine\n", "\ufeff" + emptyList + "# mine\n"},
	} {
		for _, again := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				w := newWorld(t)
				w.write(w.config("kimi"), c.before)
				w.install("kimi")
				w.write(w.config("kimi"), w.read(w.config("kimi"))+c.appended)
				if again {
					w.install("kimi")
					w.same(w.Owed(), []Step(nil))
				}
				w.uninstall("kimi")
				w.same(w.read(w.config("kimi")), c.want)
			})
		}
	}
	w := newWorld(t)
	w.install("kimi")
	w.edit(w.config("kimi"), "[[hooks]]\n", "[[hooks]] # one\n# two\n")
	w.edit(w.config("kimi"), "timeout = 5\n", "timeout = 9\n")
	w.contains(w.uninstall("kimi").Notes[0], "They are still in")
	w.same(w.read(w.config("kimi")), "\n# one\n# two\n# timeout = 9\n")
}

func TestALineThatSwitchesKimisHooksOffFailsTheCheck(t *testing.T) {
	w := newWorld(t)
	w.install("kimi")
	w.write(w.config("kimi"), w.read(w.config("kimi"))+"api_key = 'k'\n")
	w.contains(findings(t, w, "kimi"), "broken: Kimi Code ignores every hook", `"api_key" -> run `+"`agentlight install kimi`")
	checkups, _ := w.Check(t.Context())
	for _, c := range checkups {
		if c.Name == "kimi" {
			w.same([]any{c.SwitchedOff, *c.DryRun, len(w.Owed())}, []any{true, false, 1})
		}
	}
}

func TestABadValueInTheUsersOwnKimiHookFailsTheCheck(t *testing.T) {
	const stop = "event = 'Stop'\ncommand = 'true'\n"
	for table, fix := range map[string]string{
		stop + "matcher = ''\ntimeout = 600.0\n": "",
		stop + "timeout = 5000\n":                "line 2, set timeout to a whole number from 1 to 600",
		stop + "timeout = 0\n":                   "set timeout to",
		stop + "timeout = 1.5\n":                 "set timeout to",
		stop + "timeout = '5'\n":                 "set timeout to",
		stop + "matcher = ['Bash']\n":            "set matcher to a string",
		"event = 'stop'\ncommand = 'true'\n":     "set event to one of PreToolUse, ",
		"command = 'true'\n":                     "set event to",
		"event = 'Stop'\n":                       "set command to a string that is not empty",
	} {
		w := newWorld(t)
		w.write(w.config("kimi"), "# mine\n[[hooks]]\n"+table)
		w.install("kimi")
		got := findings(t, w, "kimi")
		if w.contains(got, fix); strings.Contains(got, "broken: Kimi Code ignores every hook") != (fix != "") {
			t.Errorf("%q: got %s", table, got)
		}
	}
}

func TestAnInstallThatCouldNotBeReadBackIsRefused(t *testing.T) {
	w := newWorld(t)
	w.write(w.config("claude"), `{"a": "`+strings.Repeat("x", files.MaxUserFile-20)+`"}`)
	before := w.tree()
	_, err := w.Install(t.Context(), "claude", Options{})
	w.contains(fmt.Sprint(err), "would be larger than 4 MiB")
	w.same(w.tree(), before)
}

func TestADryRunPrintsNoValueOfTheUsers(t *testing.T) {
	for agent, config := range map[string]string{
		"claude": `{"env":{"KEY":"SECRET","PIN":987654},"statusLine":{"type":"command","command":"x SECRET"}}`,
		"gemini": "{\n  \"a\": [\"SECRET\"] /* SECRET */ // SECRET\n}",
		"kimi":   "hooks = [] # SECRET\nkey = '''\nSECRET'''",
	} {
		w := newWorld(t)
		w.write(w.config(agent), config)
		in, err := w.Install(t.Context(), agent, Options{StatusLine: true})
		w.check(err)
		for _, diff := range []string{in.Diff, w.uninstall(agent).Diff} {
			w.contains(diff, "agentlight-hook", "timeout", "…")
			if strings.Contains(diff, "SECRET") || strings.Contains(diff, "987654") {
				t.Error(diff)
			}
		}
	}
}

func TestAKeyThatLeftAConfigLeavesItsBackup(t *testing.T) {
	for _, renew := range []func(*world){
		func(w *world) { w.install("claude") }, func(w *world) { w.install("pi") }, func(w *world) { w.check(w.Refresh()) },
	} {
		w := newWorld(t)
		w.write(w.config("claude"), `{"key": "SECRET", "a": 1}`)
		w.write(w.config("kimi"), "key = 'SECRET'\n")
		w.install("claude")
		w.install("kimi")
		w.edit(w.config("claude"), `"key": "SECRET", `, "")
		w.check(os.Remove(w.config("kimi")))
		renew(w)
		w.same(w.holders("SECRET"), []string(nil))
		w.uninstall("claude")
		w.same(w.read(w.config("claude")), `{"a": 1}`)
	}
}

func TestWhatAnotherReleaseInstalledIsOwedUntilTheNextInstall(t *testing.T) {
	for agent, age := range map[string]func(*world){
		"cursor": func(w *world) {
			w.write(w.config("cursor"), `{"version": 1, "hooks": {"stop": [{"command": "'`+
				strings.NewReplacer(`\`, `'\\\\'`, `'`, `'\\''`).Replace(w.dirs.Hook())+`' cursor stop >/dev/null 2>&1 || true"}]}}`)
		},
		"cline": func(w *world) { w.edit(filepath.Join(w.config("cline"), "TaskStart"), " || true", "; echo '{}'") },
		"pi": func(w *world) {
			w.edit(w.config("pi"), "const hook", "// older\nconst hook")
			w.check(receiptEdit(w.dirs, func(book *receiptBook) error {
				book.Installs[0].Written = digestOf([]byte(w.read(w.config("pi"))))
				return nil
			}))
		},
	} {
		w := newWorld(t)
		w.install(agent)
		w.same(len(w.Owed()), 0)
		age(w)
		w.contains(fmt.Sprint(w.Owed()), "from another release: run `agentlight install "+agent+"`")
		w.contains(findings(t, w, agent), "from another release -> run `agentlight install "+agent+"`")
		w.same(strings.Contains(fmt.Sprint(w.install(agent).Notes), "aside"), false)
		w.same(len(w.Owed()), 0)
	}
}

func BenchmarkInstallAmongTOMLTables(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var config strings.Builder
			for i := range count {
				fmt.Fprintf(&config, "[models.m%d]\nsize = %[1]d\n", i)
			}
			w := worldIn(b, b.TempDir())
			for b.Loop() {
				w.write(w.config("kimi"), config.String())
				w.install("kimi")
			}
		})
	}
}

func TestOnlyEditedFilesOfTheEditorExtensionAreSetAside(t *testing.T) {
	w := newWorld(t)
	t.Setenv("HOME", w.home)
	t.Setenv("USERPROFILE", w.home)
	folder := ".vscode/extensions/" + companionID + "-1.0.0/"
	manifest, _ := assets.VSCode.ReadFile("vscode/package.json")
	w.write(folder+"package.json", strings.Replace(string(manifest), "{", `{"__metadata": {},`, 1))
	w.write(folder+"extension.js", "// MINE")
	note, err := companion{dirs: w.dirs}.setEditsAside()
	w.check(err)
	w.contains(note, "extension.js is set aside in")
	w.same([]int{len(w.holders("MINE")), len(w.holders("__metadata"))}, []int{2, 1})
}
