package hookinstaller

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/hookinstaller/internal/hookconfig"
)

// findings lists what Check says of one agent and of all, as "broken: …" and "warning: …".
func findings(t *testing.T, w *world, agent string) string {
	checkups, problems := w.Check(t.Context())
	for _, c := range checkups {
		if c.Name == agent {
			problems = append(problems, c.Problems...)
		}
	}
	var lines []string
	for _, p := range problems {
		lines = append(lines, fmt.Sprintf("%s: %s -> %s", map[bool]string{true: "broken", false: "warning"}[p.Broken], p.What, p.Fix))
	}
	return strings.Join(lines, "\n")
}

// recordingHook stands in for the real one, which the scripts under test/ run.
const recordingHook = "#!/bin/sh\nstate=$(cat \"${0%/*}/state-folder\")\nmkdir \"$state/sessions\" && : >\"$state/sessions/x.json\"\n"

func TestCheckNamesEachFaultWithItsFix(t *testing.T) {
	needUnix(t)
	edit := func(agent, from, to string) func(*world) {
		return func(w *world) { w.write(w.config(agent), strings.Replace(w.read(w.config(agent)), from, to, 1)) }
	}
	for name, c := range map[string]struct {
		agent string
		spoil func(*world)
		want  string
	}{
		"healthy":         {"claude", func(*world) {}, ""},
		"hook deleted":    {"claude", func(w *world) { w.check(os.Remove(w.dirs.Hook())) }, "agentlight-hook is gone, so no events are recorded -> run"},
		"hook damaged":    {"opencode", func(w *world) { w.write(w.dirs.Hook(), "#!/bin/sh\n") }, "broken: a dry run of the stored command failed: the hook recorded nothing"},
		"old release":     {"claude", func(w *world) { w.write(w.hook, "new") }, "warning: the installed hook is not the one of this release"},
		"other state":     {"claude", func(w *world) { w.dirs.State = w.path("other") }, "broken: the hook does not write to"},
		"entries removed": {"claude", func(w *world) { w.write(w.config("claude"), "{}") }, "broken: something took the hooks out"},
		"config broken":   {"claude", edit("claude", "{", "{,"), "settings.json:1:2: invalid character ','"},
		"old path":        {"claude", edit("claude", "/bin/", "/old/"), "broken: these hooks are doubled, name an old path, or are unknown to this version: SessionStart"},
		"newer agent":     {"claude", func(w *world) { w.version("echo 2.1.78") }, "warning: these hooks are missing: StopFailure -> run `agentlight install claude`"},
		"claude off":      {"claude", edit("claude", "{", `{"disableAllHooks": true,`), `broken: "disableAllHooks" is on`},
		"copilot off":     {"copilot", func(w *world) { w.write(".copilot/settings.json", `{"disableAllHooks": true}`) }, `broken: "disableAllHooks" is on`},
		"gemini off":      {"gemini", edit("gemini", "{", `{"hooksConfig": {"enabled": false},`), "broken: hooksConfig.enabled is false"},
		"gemini list":     {"gemini", edit("gemini", "{", `{"hooksConfig": {"disabled": ["agentlight"]},`), "broken: hooksConfig.disabled lists agentlight"},
		"antigravity key": {"antigravity", func(w *world) { w.write(".gemini/antigravity-cli/settings.json", `{"modelProvider": "gemini"}`) }, "warning: modelProvider is gemini"},
		"cursor slashes":  {"cursor", edit("cursor", "{", `{"url": "https://example.com",`), "holds //"},
		"codex untrusted": {"codex", func(*world) {}, `until you trust them -> start codex and, at "Hooks need review"`},
		"codex off":       {"codex", func(w *world) { w.write(".codex/config.toml", "[features]\nhooks = false\n") }, "broken: [features] hooks = false"},
		"codex stray key": {"codex", edit("codex", "{", `{"version": 1,`), "Codex ignores every hook"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.write(w.hook, recordingHook)
			w.install(c.agent)
			c.spoil(w)
			before, _ := os.ReadDir(filepath.Dir(w.dirs.Hook()))
			got := findings(t, w, c.agent)
			after, _ := os.ReadDir(filepath.Dir(w.dirs.Hook()))
			w.contains(got, c.want)
			w.same([]any{got == "", len(after)}, []any{c.want == "", len(before)})
		})
	}
}

func TestInstallSaysThatCodexMustTrustTheHooks(t *testing.T) {
	w := newWorld(t)
	w.contains(strings.Join(w.install("codex").Notes, "\n"), "Trust all and continue")
}

func TestCodexTrustGoesByHashAndPosition(t *testing.T) {
	w := newWorld(t)
	codex, _ := w.target("codex")
	w.write(".codex/config.toml", fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", codex.config+":pre_tool_use:1:0", "sha256:e1c31495c03be0fc9051c859c48c85015d0900afa0a700cd63af131eb27e4ce8"))
	trusted := func(group int, handler string) bool {
		entry := hookconfig.Entry{Event: "PreToolUse", Group: group, Raw: handler}
		return *codex.Inspect(hookconfig.Site{Env: w.env, Config: codex.config, Entries: []hookconfig.Entry{entry}}).Trusted
	}
	const handler = `{"type": "command", "command": "a >b && c", "timeout": 3}`
	w.same([]bool{trusted(1, handler), trusted(0, handler), trusted(1, strings.Replace(handler, "3", "2", 1))}, []bool{true, false, false})
}

func TestHookThatANewerAgentNoLongerNeedsIsNotBroken(t *testing.T) {
	needUnix(t)
	for _, before := range []string{"echo 2.0.0", "exit 1"} {
		w := newWorld(t)
		w.write(w.hook, recordingHook)
		kimi := filepath.Join(w.variables["PATH"], "kimi")
		w.write(kimi, "#!/bin/sh\n"+before+"\n")
		w.install("kimi")
		w.write(kimi, "#!/bin/sh\necho 2.1.0\n")
		got := findings(t, w, "kimi")
		if !strings.HasPrefix(got, "warning: these hooks are missing: TurnStarted") || strings.Contains(got, "broken") {
			t.Errorf("installed with %q, the check says %s", before, got)
		}
		w.install("kimi")
		w.same(findings(t, w, "kimi"), "")
	}
}
