package hookinstaller

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/hooks"
	"agentlight/internal/paths"
)

const guarded = `{
  "model": "opus",
  "hooks": {
    "PreToolUse": [
      {"matcher": "Bash", "hooks": [{"type": "command", "command": "guard.sh && true"}]}
    ],
    "Stop": []
  }
}
`

func TestOurEntryFollowsTheUsersGuardOnceAndLeavesNoTrace(t *testing.T) {
	w := newWorld(t)
	w.write(".claude/settings.json", guarded)
	before := w.tree()
	w.install("claude")
	once := w.tree()
	if w.install("claude").Changed {
		t.Error("the second install reports a change")
	}
	w.same(w.tree(), once)
	w.same(gjson.Get(w.read(".claude/settings.json"), "hooks.PreToolUse.#.hooks.0.command").Value(),
		[]any{"guard.sh && true", hookconfig.Quote(w.dirs.Hook()) + " claude PreToolUse >/dev/null 2>&1 || true"})
	w.uninstall("claude")
	w.same(w.tree(), before)
}

func TestEveryAgentGetsItsOwnLayoutOnEachSystem(t *testing.T) {
	for agent, fields := range map[string]map[string]string{
		"claude":      {"hooks.Stop.0.hooks.0.timeout": "5", "hooks.WorktreeCreate": ""},
		"codex":       {"hooks.Interrupt.0.hooks.0.timeout": "3", "@keys": `["hooks"]`},
		"cursor":      {"version": "1", "hooks.stop.0.@keys": `["command","timeout"]`, "hooks.preToolUse": ""},
		"copilot":     {"version": "1", "hooks.Stop.0.timeoutSec": "5", "hooks.permissionRequest": ""},
		"antigravity": {"agentlight.PostToolUse.0.matcher": "*", "agentlight.Stop.0.type": "command", "agentlight.PreToolUse": ""},
		"gemini":      {"hooks.AfterAgent.0.hooks.0.timeout": "5000", "hooks.AfterAgent.0.hooks.0.name": "agentlight"},
	} {
		for _, system := range []string{"linux", "windows"} {
			t.Run(agent+"/"+system, func(t *testing.T) {
				w := newWorld(t)
				w.env.OS = system
				before := w.tree()
				w.install(agent)
				config := w.read(w.config(agent))
				for path, want := range fields {
					w.same(gjson.Get(config, path).String(), want)
				}
				w.same(strings.Contains(config, "/dev/null"), system == "linux")
				w.same(w.install(agent).Changed, false)
				w.uninstall(agent)
				w.same(w.tree(), before)
			})
		}
	}
}

func TestEveryHookedAgentHasADialect(t *testing.T) {
	w := newWorld(t)
	w.same(len(w.Agents()), len(hooks.Agents()))
}

func TestVariablesMoveTheConfigs(t *testing.T) {
	w := newWorld(t)
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "CURSOR_CONFIG_DIR",
		"QWEN_HOME", "KIMI_CODE_HOME", "CLINE_DIR", "PI_CODING_AGENT_DIR", "GROK_HOME"} {
		w.variables[variable] = "~/moved"
	}
	var got []string
	for _, agent := range w.Agents() {
		got = append(got, filepath.ToSlash(strings.TrimPrefix(agent.Config, w.home)))
	}
	w.same(got, []string{"/moved/settings.json", "/moved/hooks.json", "/.cursor/hooks.json", "/moved/hooks/agentlight.json",
		"/.gemini/config/hooks.json", "/moved/.gemini/settings.json", "/moved/opencode/plugins/agentlight.js",
		"/moved/settings.json", "/moved/config.toml", "/moved/hooks", "/moved/kilo/plugin/agentlight.js", "/moved/extensions/agentlight.js",
		"/moved/hooks/agentlight.json", "/moved/extensions/agentlight-omp.js"})
}

func TestAntigravitysFolderIsNoSignOfGemini(t *testing.T) {
	w := newWorld(t)
	w.write(".gemini/antigravity-cli/settings.json", "{}")
	for _, agent := range w.Agents() {
		w.same(agent.Found, agent.Name == "antigravity")
	}
}

func TestABrokenConfigIsNamedAndNothingIsWritten(t *testing.T) {
	for _, c := range []struct{ agent, config, want string }{
		{"claude", "{\n\"hooks\": {", "settings.json:2:11: the file ends too early"},
		{"claude", "{\n\"hooks\": []}", `settings.json:2:1: "hooks" must be an object`},
		{"claude", "{\"hooks\": {\n\"Stop\": {}}}", `settings.json:2:1: "Stop" must be a list`},
		{"claude", "// mine\n{}", "settings.json:1:1: comments are not allowed"},
		{"codex", `{"$schema": "x"}`, `hooks.json:1:2: Codex ignores every hook in a file with the key "$schema"`},
		{"codex", "\ufeff{}", "hooks.json:1:1: a byte order mark"},
		{"gemini", `{"a": 1,}`, "settings.json:1:8: a comma before '}'"},
		{"opencode", "export const Mine = 1", "agentlight.js: agentlight did not write this file"},
	} {
		w := newWorld(t)
		w.write(w.config(c.agent), c.config)
		before := w.tree()
		_, err := w.Install(t.Context(), c.agent, Options{})
		w.contains(fmt.Sprint(err), c.want, "the config was not changed")
		w.uninstall(c.agent)
		w.same(w.tree(), before)
	}
}

func TestAnUnreadableConfigIsNamed(t *testing.T) {
	w := newWorld(t)
	w.check(os.MkdirAll(w.config("claude"), 0o700))
	_, err := w.Install(t.Context(), "claude", Options{})
	w.contains(fmt.Sprint(err), "settings.json: not a regular file")
}

func TestALinkStaysAndItsTargetKeepsItsMode(t *testing.T) {
	needUnix(t)
	w := newWorld(t)
	w.write("dotfiles/claude.json", guarded)
	w.check(errors.Join(os.Mkdir(w.path(".claude"), 0o700), os.Symlink("../dotfiles/claude.json", w.config("claude")),
		os.Chmod(w.path("dotfiles/claude.json"), 0o444)))
	before := w.tree()
	_, err := w.Install(t.Context(), "claude", Options{})
	w.contains(fmt.Sprint(err), "the file is read-only (it is a link to", "dotfiles/claude.json")
	w.same(w.tree(), before)

	w.check(os.Chmod(w.path("dotfiles/claude.json"), 0o664))
	w.install("claude")
	link, _ := os.Readlink(w.config("claude"))
	info, _ := os.Stat(w.path("dotfiles/claude.json"))
	w.same([]any{link, info.Mode()}, []any{"../dotfiles/claude.json", os.FileMode(0o664)})
	w.contains(w.read("dotfiles/claude.json"), "agentlight-hook")
	w.uninstall("claude")
	w.same(w.tree(), before)
}

func TestOnlyEventsThatTheVersionKnowsAreRegistered(t *testing.T) {
	needUnix(t)
	w := newWorld(t)
	has := func(event string) bool { return strings.Contains(w.events("claude")+" ", event+" ") }
	step := func(script string, stopFailure, interrupt bool, note string) {
		t.Helper()
		w.version(script)
		w.contains(strings.Join(w.install("claude").Notes, "\n"), note)
		w.same([]bool{has("PermissionRequest"), has("StopFailure"), has("Interrupt")}, []bool{true, stopFailure, interrupt})
	}
	step("exit 1", false, false, "version is unknown")
	step("echo '2.1.100 (Claude Code)'", true, false, "2.1.100 is too old for")
	step("echo 2.10.0", true, true, "")
	step("exit 1", true, true, "") // a failed question takes nothing away
	step("echo 2.1.9", false, false, "StopFailure")
}

func TestAnAgentThatHangsHasNoVersion(t *testing.T) {
	needUnix(t)
	w := newWorld(t)
	w.version("echo 9.9.9; exec /bin/sleep 600")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	result, err := w.Install(ctx, "claude", Options{})
	w.check(err)
	w.contains(result.Notes[0], "version is unknown")
}

func reformat(w *world, name string, edit func(map[string]any)) {
	var document map[string]any
	w.check(json.Unmarshal([]byte(w.read(name)), &document))
	edit(document)
	data, err := json.MarshalIndent(document, "", "\t")
	w.check(err)
	w.write(name, string(data))
}

func TestOurEntriesAreKnownAfterAnotherToolReformats(t *testing.T) {
	w := newWorld(t)
	edit := func(document map[string]any) { document["theme"] = "dark" }
	w.write("want.json", guarded)
	reformat(w, "want.json", edit)
	w.write(".claude/settings.json", guarded)
	w.install("claude")
	reformat(w, ".claude/settings.json", edit)
	w.same(w.install("claude").Changed, false)
	w.uninstall("claude")
	w.same(w.read(".claude/settings.json"), w.read("want.json"))
}

func TestAMovedHookIsMendedInPlaceAndADoubleGoes(t *testing.T) {
	w := newWorld(t)
	old := `{"type":"command","command":"'/old/agentlight-hook' codex Stop >/dev/null 2>&1 || true"}`
	w.write(".codex/hooks.json", `{"hooks":{"Stop":[{"hooks":[`+old+`]},{"hooks":[{"command":"mine"},`+old+`]}]}}`)
	w.install("codex")
	hook := hookconfig.Quote(w.dirs.Hook())
	w.same(gjson.Get(w.read(".codex/hooks.json"), "hooks.Stop.#.hooks.#.command").Value(),
		[]any{[]any{"test -x " + hook + " && " + hook + " codex Stop >/dev/null 2>&1 || true"}, []any{"mine"}})
	w.contains(w.uninstall("codex").Notes[0], "will ask again")
	w.same(w.read(".codex/hooks.json"), `{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}`)
}

func TestADryRunShowsTheRealEditAndWritesNothing(t *testing.T) {
	w := newWorld(t)
	w.write(".claude/settings.json", guarded)
	before := w.tree()
	planned, err := w.Install(t.Context(), "claude", Options{DryRun: true})
	w.check(err)
	w.same(w.tree(), before)
	w.same(w.install("claude"), planned)
	// Only the user's own entry, which gains a comma, is not shown as it is.
	mask := strings.NewReplacer(`{"matcher": "Bash", "hooks": [{"type": "command", "command": "guard.sh && true"}]}`, `{"matcher": …, "hooks": [{"type": …, "command": …}]}`)
	changed := regexp.MustCompile(`(?m)^[-+].*`)
	w.same(changed.FindAllString(planned.Diff, -1),
		changed.FindAllString(mask.Replace(udiff.Unified(w.config("claude"), w.config("claude"), guarded, w.read(".claude/settings.json"))), -1))

	before = w.tree()
	planned, err = w.Uninstall("claude", Options{DryRun: true})
	w.check(err)
	w.same(w.tree(), before)
	w.same(w.uninstall("claude"), planned)
}

func TestInstallersThatRaceLoseNothing(t *testing.T) {
	w := newWorld(t)
	var all sync.WaitGroup
	for _, agent := range append(w.Agents(), w.Agents()...) {
		all.Go(func() {
			if _, err := w.Install(t.Context(), agent.Name, Options{}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	w.same(gjson.Get(w.read(filepath.Join(w.dirs.State, "installs.json")), "installs.#").Int(), int64(len(w.Agents())))
	results, err := w.UninstallAll(Options{})
	w.check(err)
	w.same(len(results), len(w.Agents()))
}

func TestTheHookIsFoundInAPackagesLayout(t *testing.T) {
	w := newWorld(t)
	_, err := hookNear(w.path("usr/bin"))
	w.contains(fmt.Sprint(err), "is missing from")
	want := w.path("usr/libexec/agentlight/" + paths.HookName())
	w.write(want, "")
	got, err := hookNear(w.path("usr/bin"))
	w.check(err)
	w.same(got, want)
}

func TestTheStatusLineIsChainedOnRequestAndRestored(t *testing.T) {
	for name, original := range map[string]string{
		"the user's own": `{"statusLine": {"type": "command", "command": "printf '\u001b[1m%s' \"$(jq .model)\"", "padding": 0}}`,
		"none":           `{"model": "opus"}`,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write(".claude/settings.json", original)
			w.install("claude")
			w.same(strings.Contains(w.events("claude"), "StatusLine"), false)
			_, err := w.Install(t.Context(), "claude", Options{StatusLine: true})
			w.check(err)
			w.same(w.install("claude").Changed, false)
			w.contains(w.events("claude"), "StatusLine")
			w.write(".claude/settings.json", w.read(".claude/settings.json")+"\n")
			w.uninstall("claude")
			w.same(w.read(".claude/settings.json"), original+"\n")
		})
	}
}

func TestSudoInstallsNothingInTheCallersHome(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("needs root")
	}
	w := newWorld(t)
	w.variables["SUDO_UID"] = "1234"
	w.install("claude") // root's own home
	w.uninstall("claude")
	if err := os.Chown(w.home, 1234, 1234); err != nil {
		t.Skip("needs a second user: ", err)
	}
	before := w.tree()
	_, err := w.Install(t.Context(), "claude", Options{})
	w.contains(fmt.Sprint(err), "install without sudo")
	w.same(w.tree(), before)
}

func TestVSCodeGetsItsHooksWhereverCopilotsHomeIs(t *testing.T) {
	w := newWorld(t)
	w.variables["COPILOT_HOME"] = w.path("work")
	const moved, usual = "work/hooks/agentlight.json", ".copilot/hooks/agentlight.json"
	w.install("copilot")
	if w.read(moved) == "" || w.read(usual) != "" {
		t.Fatal("with no VS Code, only the moved config should have hooks")
	}
	w.write(".config/Code - Insiders/User/globalStorage/github.copilot-chat/x", "")
	if result := w.install("copilot"); !result.Changed || w.read(usual) != w.read(moved) {
		t.Fatalf("%s; the usual config holds %q", result.Summary, w.read(usual))
	}
	_, err := w.Uninstall("copilot", Options{})
	if left := w.read(moved) + w.read(usual); err != nil || left != "" {
		t.Errorf("%v, and left %q", err, left)
	}
}

var toolEvents = []string{"PreToolUse", "PostToolUse", "PostToolUseFailure", "PostToolBatch"}

func (w *world) asyncEvents() (events []string) {
	for event, groups := range gjson.Get(w.read(w.config("claude")), "hooks").ForEach {
		if groups.Get("0.hooks.0.async").Bool() {
			events = append(events, event.Str)
		}
	}
	return events
}

func TestOnlyToolHooksAreAsynchronousAndOnlyWhereThatIsQuiet(t *testing.T) {
	needUnix(t)
	for version, want := range map[string][]string{"exit 1": nil, "echo 2.1.74": nil, "echo 2.1.75": toolEvents[:2], "echo 2.1.358": toolEvents} {
		w := newWorld(t)
		w.version(version)
		w.install("claude")
		w.same(w.asyncEvents(), want)
	}
}

func TestInstallRenewsSynchronousToolHooksWhichAreNotBroken(t *testing.T) {
	needUnix(t)
	w := newWorld(t)
	w.write(w.hook, recordingHook)
	w.version("echo 2.1.358")
	w.install("claude")
	config := w.config("claude")
	current, old := w.read(config), w.read(config)
	for _, event := range []string{"PreToolUse", "PostToolBatch"} {
		old, _ = sjson.Delete(old, "hooks."+event+".0.hooks.0.async")
	}
	w.write(config, old)
	checkups, _ := w.Check(t.Context())
	if problems := checkups[0].Problems; len(problems) != 1 || problems[0].Broken || len(w.Owed()) > 0 {
		t.Errorf("doctor says %+v, and the menu %+v", problems, w.Owed())
	}
	w.install("claude")
	w.same(w.read(config), current)

	w.version("exit 1") // an unknown version changes nothing
	w.install("claude")
	w.same(w.read(config), current)

	byUser, _ := sjson.Set(current, "hooks.PreToolUse.0.hooks.0.async", false)
	w.write(config, byUser)
	w.version("echo 2.1.358")
	w.install("claude")
	w.same(w.read(config), byUser)

	w.version("echo 2.1.74")
	w.install("claude")
	w.same(w.asyncEvents(), []string(nil))
}
