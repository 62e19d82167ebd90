package hookinstaller

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agentlight/hooks"
)

func TestOneConfigSyncedBetweenTwoHomesWorksOnBoth(t *testing.T) {
	needUnix(t)
	for _, agent := range hooks.Agents() {
		t.Run(agent.Name, func(t *testing.T) {
			laptop, desktop := newWorld(t), newWorld(t)
			// A config is one file, or a folder of scripts.
			filesOf := func(w *world) []string {
				scripts, _ := filepath.Glob(filepath.Join(w.config(agent.Name), "*"))
				if len(scripts) > 0 {
					return scripts
				}
				return []string{w.config(agent.Name)}
			}
			mentions := func(w *world, text string) bool {
				return slices.ContainsFunc(filesOf(w), func(file string) bool { return strings.Contains(w.read(file), text) })
			}
			sync := func(from, to *world) {
				for _, file := range filesOf(from) {
					to.write(to.home+strings.TrimPrefix(file, from.home), from.read(file))
				}
			}
			laptop.write(laptop.hook, recordingHook)
			desktop.write(desktop.hook, recordingHook)
			laptop.install(agent.Name)
			sync(laptop, desktop)
			desktop.install(agent.Name)
			sync(desktop, laptop)
			for _, w := range []*world{laptop, desktop} {
				w.same(w.install(agent.Name).Changed, false)
				w.same(mentions(w, filepath.Dir(desktop.home)), false)
				checkups, _ := w.Check(t.Context())
				for _, c := range checkups {
					w.same(c.DryRun != nil && *c.DryRun, c.Name == agent.Name)
				}
			}
			laptop.uninstall(agent.Name)
			laptop.same(mentions(laptop, "agentlight-hook"), false)
		})
	}
}

func TestALineThatReachesTheHookByAnotherPathStays(t *testing.T) {
	needUnix(t)
	w := newWorld(t)
	w.install("codex")
	other := filepath.Join(t.TempDir(), "link")
	w.check(os.Symlink(filepath.Dir(w.home), other))
	w.write(w.config("codex"), strings.ReplaceAll(w.read(w.config("codex")), filepath.Dir(w.home), other))
	w.same(w.install("codex").Changed, false)
}

func TestTwoAccountsThatLinkToOneFile(t *testing.T) {
	needUnix(t)
	for kind, link := range map[string]func(from, to string) error{"symbolic": os.Symlink, "hard": os.Link} {
		t.Run(kind, func(t *testing.T) {
			w := newWorld(t)
			w.write("dotfiles/claude.json", guarded)
			for _, account := range []string{"work", "own"} {
				w.check(errors.Join(os.Mkdir(w.path(account), 0o700), link(w.path("dotfiles/claude.json"), w.path(account+"/settings.json"))))
			}
			before := w.tree()
			for _, account := range []string{"work", "own"} {
				w.variables["CLAUDE_CONFIG_DIR"] = w.path(account)
				w.same(w.install("claude").Changed, account == "work")
			}
			w.same(gjson.Get(w.read("dotfiles/claude.json"), "hooks.PreToolUse.#").Int(), int64(2))
			planned, err := w.UninstallAll(Options{DryRun: true})
			w.same([]any{len(planned), err}, []any{1, nil})
			notes := w.uninstall("claude").Notes
			w.same(len(notes), 1)
			w.contains(notes[0], "work/settings.json is the same file, so the hooks are gone from it too")
			w.same(w.tree(), before)
		})
	}
}

func TestALinkWhoseTargetWeMadeIsLeftAndSaidToBe(t *testing.T) {
	needUnix(t)
	w := newWorld(t)
	w.check(errors.Join(os.Mkdir(w.path(".claude"), 0o700), os.Symlink("../new.json", w.config("claude"))))
	w.install("claude")
	w.contains(w.uninstall("claude").Summary, "new.json, and left the link")
}

func TestAReadOnlyConfigGetsItsLinesPrinted(t *testing.T) {
	needUnix(t)
	w := newWorld(t)
	w.write(".claude/settings.json", guarded)
	w.check(os.Chmod(w.config("claude"), 0o444))
	_, err := w.Install(t.Context(), "claude", Options{})
	w.contains(fmt.Sprint(err), "read-only", "--dry-run")
	result, err := w.Install(t.Context(), "claude", Options{DryRun: true})
	w.check(err)
	w.contains(result.Diff, "claude PreToolUse")
	w.contains(result.Notes[0], "Carry these lines over")

	// Once they are carried over, an install has only the hook left to place.
	patch := exec.Command("patch", "-o", w.path("carried"), w.config("claude"))
	patch.Stdin = strings.NewReader(result.Diff)
	if out, err := patch.CombinedOutput(); errors.Is(err, exec.ErrNotFound) {
		t.Skip("needs patch")
	} else if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	w.check(errors.Join(os.Chmod(w.path("carried"), 0o444), os.Rename(w.path("carried"), w.config("claude"))))
	w.same([]any{w.install("claude").Changed, w.read(w.dirs.Hook())}, []any{false, "release 1"})
}

func TestEveryPolicyThatSilencesHooksIsNamed(t *testing.T) {
	for _, c := range []struct{ agent, file, content, want string }{
		{"claude", ".claude/remote-settings.json", `{"allowManagedHooksOnly": true}`, "broken: the policy allowManagedHooksOnly in"},
		{"claude", "programs/ClaudeCode/managed-settings.d/10.json", `{"strictPluginOnlyCustomization": ["mcp", "hooks"]}`, "broken: the policy strictPluginOnlyCustomization in"},
		{"claude", "programs/ClaudeCode/managed-settings.json", `{"strictPluginOnlyCustomization": ["mcp", {}], "disableAllHooks": false}`, ""},
		{"claude", "api/.claude/settings.local.json", `{"disableAllHooks": true}`, "so no hook runs in this project"},
		{"codex", "data/OpenAI/Codex/requirements.toml", "allow_managed_hooks_only = true\n", "broken: the policy allow_managed_hooks_only in"},
		{"gemini", "system.json", `{"hooksConfig": {"enabled": false}} // by IT`, "broken: the policy hooksConfig.enabled in"},
		{"copilot", "programs/GitHubCopilot/managed-settings.json", `{"allowManagedHooksOnly": true}`, "broken: the policy allowManagedHooksOnly in"},
		{"copilot", ".config/Code/User/settings.json", `{"chat.useHooks": false}`, "warning: chat.useHooks is false"},
	} {
		needUnix(t)
		w := newWorld(t)
		for variable, path := range map[string]string{"ProgramFiles": "programs", "ProgramData": "data", "PWD": "api", "GEMINI_CLI_SYSTEM_SETTINGS_PATH": "system.json"} {
			w.variables[variable] = w.path(path)
		}
		w.write(w.hook, recordingHook)
		w.write(c.file, c.content)
		w.install(c.agent)
		got := findings(t, w, c.agent)
		w.contains(got, c.want)
		w.same(got == "", c.want == "")
	}
}

func TestAFolderThatOnlyTheShellNamesIsKnownWithoutIt(t *testing.T) {
	w := newWorld(t)
	w.same(w.AnyInstalled(), false)
	w.variables["CODEX_HOME"] = "~/work"
	w.install("codex")
	delete(w.variables, "CODEX_HOME")
	w.same(w.AnyInstalled(), true)
	steps := w.Owed()
	w.same(len(steps), 1)
	w.same(steps[0].Config, w.path("work/hooks.json"))
}
