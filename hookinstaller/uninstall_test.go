package hookinstaller

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/internal/paths"
)

func TestABareUninstallCleansEveryFolderOfAnAgent(t *testing.T) {
	w := newWorld(t)
	w.write("work/settings.json", guarded)
	before := w.tree()
	for _, folder := range []string{"work", "personal", "spare"} {
		w.variables["CLAUDE_CONFIG_DIR"] = w.path(folder)
		w.install("claude")
	}
	w.same(len(w.uninstall("claude").Notes), 2)
	w.same(w.read(w.dirs.Hook()), "release 1")
	delete(w.variables, "CLAUDE_CONFIG_DIR")
	results, err := w.UninstallAll(Options{})
	w.check(err)
	w.same(len(results), 2)
	w.same(w.tree(), before)
}

func TestAFileOfOursThatTheUserAddedToKeepsTheirPart(t *testing.T) {
	w := newWorld(t)
	w.install("cursor")
	w.write(".cursor/hooks.json", strings.Replace(w.read(".cursor/hooks.json"), `"stop": [`, `"stop": [{"command": "mine"},`, 1))
	w.uninstall("cursor")
	w.same(w.read(".cursor/hooks.json"), "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [{\"command\": \"mine\"}\n    ]\n  }\n}\n")
}

func TestAFileOfOursThatWasOnlyReformattedGoes(t *testing.T) {
	w := newWorld(t)
	before := w.tree()
	w.install("cursor")
	reformat(w, ".cursor/hooks.json", func(map[string]any) {})
	w.uninstall("cursor")
	w.same(w.tree(), before)
}

func TestAnEditBetweenTwoInstallsSurvives(t *testing.T) {
	w := newWorld(t)
	w.write(".claude/settings.json", guarded)
	w.install("claude")
	w.write(".claude/settings.json", strings.Replace(w.read(".claude/settings.json"), "opus", "haiku", 1))
	_, err := w.Install(t.Context(), "claude", Options{StatusLine: true})
	w.check(err)
	w.uninstall("claude")
	w.same(w.read(".claude/settings.json"), strings.Replace(guarded, "opus", "haiku", 1))
}

func TestUninstallNeedsNeitherItsRecordsNorItsBackup(t *testing.T) {
	const original = "{\n\t\"model\": \"opus\"\n}"
	for name, damage := range map[string]func(*world){
		"no state":       func(w *world) { w.check(os.RemoveAll(w.dirs.State)) },
		"broken records": func(w *world) { w.write(filepath.Join(w.dirs.State, "installs.json"), "{") },
		"broken backup": func(w *world) {
			backups, _ := filepath.Glob(filepath.Join(w.dirs.State, "backups", "*"))
			w.write(backups[0], "{}")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write(".claude/settings.json", original)
			w.install("claude")
			w.install("copilot")
			damage(w)
			_, err := w.UninstallAll(Options{})
			w.check(err)
			w.same([]string{w.read(".claude/settings.json"), w.read(w.config("copilot")), w.read(w.dirs.Hook())}, []string{original, "", ""})
		})
	}
}

func TestAConfigThatBrokeSinceKeepsItsHookAndBackup(t *testing.T) {
	w := newWorld(t)
	w.write(".claude/settings.json", guarded)
	w.install("claude")
	w.install("codex")
	w.write(".claude/settings.json", w.read(".claude/settings.json")+"}")
	results, err := w.UninstallAll(Options{})
	_, backup, _ := strings.Cut(fmt.Sprint(err), "its backup is ")
	w.same([]any{len(results), w.read(w.dirs.Hook()), w.read(filepath.Join(w.dirs.State, "backups", filepath.Base(backup)))}, []any{1, "release 1", guarded})
}

func TestVersion1RecordsStillUndoAnInstall(t *testing.T) {
	w := newWorld(t)
	w.write(".codex/hooks.json", "agentlight")
	w.write(filepath.Join(w.dirs.State, "backups", "codex-44136fa355b3-hooks.json"), "{}")
	w.write(filepath.Join(w.dirs.State, "installs.json"), fmt.Sprintf(`{"version":1,"later":true,"installs":[{"agent":"codex","config":%q,
		"original":"44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a","written":"71b57294b4372f0af2bf91a945f0f4655ff7ab02d582c2f2855738b1813a0671"}],"created_folders":[%q]}`,
		w.config("codex"), w.path("made")))
	w.check(os.Mkdir(w.path("made"), 0o700))
	w.uninstall("codex")
	w.same([]string{w.read(".codex/hooks.json"), w.tree()[string(filepath.Separator)+"made"]}, []string{"{}", ""})
}

func TestNewerRecordsAreLeftAlone(t *testing.T) {
	w := newWorld(t)
	w.install("claude")
	w.write(filepath.Join(w.dirs.State, "installs.json"), `{"version":2}`)
	before := w.tree()
	_, err := w.UninstallAll(Options{})
	w.contains(fmt.Sprint(err), "newer agentlight")
	w.same(w.tree(), before)
}

func TestRefreshRenewsTheHookAndTouchesNoConfig(t *testing.T) {
	w := newWorld(t)
	w.install("codex")
	w.install("claude")
	w.uninstall("claude")
	want := w.tree()
	w.hook = w.path("../moved/hook")
	w.write(w.hook, "release 2")
	w.check(w.Refresh())
	name := strings.TrimPrefix(w.dirs.Hook(), w.home)
	want[name] = strings.Replace(want[name], "release 1", "release 2", 1)
	w.same(w.tree(), want)
}

func TestRefreshInstallsNothing(t *testing.T) {
	w := newWorld(t)
	before := w.tree()
	w.install("opencode")
	w.uninstall("opencode")
	w.check(w.Refresh())
	w.same(w.tree(), before)
}

func TestRefreshRenewsAPluginUnlessItWasEditedOrDeleted(t *testing.T) {
	w := newWorld(t)
	w.install("opencode")
	w.dirs.Data = w.path("data")
	w.check(w.Refresh())
	w.contains(w.read(w.config("opencode")), filepath.Base(w.dirs.Data))

	edited := w.read(w.config("opencode")) + "// mine\n"
	w.write(w.config("opencode"), edited)
	w.dirs.Data = w.path("other")
	w.check(w.Refresh())
	w.same(w.read(w.config("opencode")), edited)

	w.check(os.Remove(w.config("opencode")))
	w.check(w.Refresh())
	w.same(w.read(w.config("opencode")), "")
}

func TestPurgeKeepsSettingsAndWhatInstalledHooksNeed(t *testing.T) {
	for name, dirs := range map[string]func(*world) paths.Dirs{
		"XDG": func(w *world) paths.Dirs { return w.dirs },
		"Windows": func(w *world) paths.Dirs {
			return paths.Dirs{Config: w.path("r"), State: w.path("l"), Data: w.path("l")}
		},
		"AGENTLIGHT_HOME": func(w *world) paths.Dirs { return paths.Under(w.path("light")) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.dirs = dirs(w)
			w.write(w.dirs.Settings(), "mine")
			w.write(filepath.Join(w.dirs.Config, "notes.txt"), "mine")
			w.write(".claude/settings.json", guarded)
			before := w.tree()
			w.install("claude")
			record := filepath.Join(w.dirs.Sessions(), "claude-1.json")
			w.write(record, "{}")
			_ = os.Symlink(w.path(".claude"), filepath.Join(w.dirs.Sessions(), "link")) // where links can be made
			w.check(w.Purge())
			w.same([]string{w.read(record), w.read(w.dirs.Hook())}, []string{"", "release 1"})
			w.uninstall("claude")
			w.same(w.tree(), before)
		})
	}
}

func TestPurgeRefusesTheHomeFolder(t *testing.T) {
	w := newWorld(t)
	w.dirs = paths.Under(w.home)
	w.write("tmp/mine", "mine")
	w.contains(fmt.Sprint(w.Purge()), "nothing was purged")
	w.same(w.read("tmp/mine"), "mine")
}

func TestPurgeRemovesASettingsFolderThatIsEmpty(t *testing.T) {
	w := newWorld(t)
	w.check(os.MkdirAll(w.dirs.Config, 0o700))
	w.check(w.Purge())
	w.same(isFolder(w.dirs.Config), false)
}
