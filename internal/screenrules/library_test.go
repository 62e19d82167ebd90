package screenrules

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func ruleFile(kind, id string) string {
	return `{"kind": "` + kind + `", "version": 1, "rules": [{"id": "` + id + `", "state": "IDLE", "contains": ["x"]}]}`
}

func testLibrary(t *testing.T, overrides map[string]string) (*Library, string) {
	t.Helper()
	folder := t.TempDir()
	for name, file := range overrides {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Open(fstest.MapFS{
		"claude/screen.json": {Data: []byte(`{"processNames": ["claude"], "displayName": "Claude Code", ` + ruleFile("CLAUDE_CODE", "bundled")[1:])},
		"broken/screen.json": {Data: []byte(`{"kind": "BROKEN", "version": 1, "rules": [{"regex": "("}]}`)},
	}, folder), folder
}

func ruleIDs(t *testing.T, l *Library, agent string) string {
	t.Helper()
	rules, err := l.Rules(agent)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(rules.IDs(), " ")
}

func TestOverrides(t *testing.T) {
	own := ruleFile("CLAUDE_CODE", "own")
	for _, c := range []struct {
		name           string
		files          map[string]string
		rules, warning string
	}{
		{"none", nil, "bundled", ""},
		{"replaces the file whole", map[string]string{"claude.json": own}, "own", ""},
		{"korTTY's name", map[string]string{"claude-code.json": own}, "own", ""},
		{"the agent's name as kind", map[string]string{"claude.json": ruleFile("CLAUDE", "own")}, "own", ""},
		{"both names", map[string]string{"claude.json": own, "claude-code.json": ruleFile("CLAUDE_CODE", "other")}, "own", "claude.json already holds"},
		{"malformed", map[string]string{"claude.json": "{"}, "bundled", "claude.json:1:1: not JSON"},
		{"wrong kind", map[string]string{"claude.json": ruleFile("CODEX", "own")}, "bundled", "claude.json:1:10: wrong kind CODEX"},
		{"misspelt name", map[string]string{"cluade.json": own}, "bundled", "rename the file to claude.json"},
		{"editors' leftovers", map[string]string{".claude.json": "{", "claude.json~": "{", "notes.md": "{"}, "bundled", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			l, _ := testLibrary(t, c.files)
			if got := ruleIDs(t, l, "claude"); got != c.rules {
				t.Errorf("the rules are %q", got)
			}
			if err := errors.Join(l.Warnings()...); (err == nil) != (c.warning == "") || err != nil && !strings.Contains(err.Error(), c.warning) {
				t.Errorf("the warnings are %v", err)
			}
			if agent, ok := l.Identify("claude", nil); !ok || agent.DisplayName != "Claude Code" {
				t.Errorf("the process is now %+v", agent)
			}
		})
	}
}

func TestSymlinkAndFolderAreRefused(t *testing.T) {
	l, folder := testLibrary(t, map[string]string{"target": ruleFile("CLAUDE_CODE", "own")})
	if err := errors.Join(os.Symlink("target", filepath.Join(folder, "claude.json")), os.Mkdir(filepath.Join(folder, "folder1.json"), 0o700)); err != nil {
		t.Skip(err)
	}
	warnings := l.Warnings()
	if ruleIDs(t, l, "claude") != "bundled" || len(warnings) != 2 ||
		!strings.Contains(warnings[0].Error(), "symlink") || !strings.Contains(warnings[1].Error(), "not a regular file") {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestOneFileAddsAnAgent(t *testing.T) {
	l, _ := testLibrary(t, map[string]string{"my-bot.json": ruleFile("MY_BOT", "own"), "toy.json": versionOne})
	if agent, ok := l.Identify("my-bot", nil); !ok || ruleIDs(t, l, agent.Name) != "own" {
		t.Errorf("my-bot is %+v", agent)
	}
	if agent, ok := l.Identify("node", []string{"node", "/lib/@toys/toy/main.js"}); !ok || agent.DisplayName != "Toy" {
		t.Errorf("toy is %+v", agent)
	}
	if got := l.Evidence("my-bot", Screen{Text: "a\n the x line\nb"}); got != "the x line" {
		t.Errorf("the evidence is %q", got)
	}
}

func TestRefreshSeesAChangedOverride(t *testing.T) {
	l, folder := testLibrary(t, map[string]string{"claude.json": ruleFile("CLAUDE_CODE", "own")})
	if l.Refresh() != l {
		t.Error("nothing changed, yet the rules were dropped")
	}
	if err := os.Remove(filepath.Join(folder, "claude.json")); err != nil {
		t.Fatal(err)
	}
	if old, fresh := ruleIDs(t, l, "claude"), ruleIDs(t, l.Refresh(), "claude"); old != "own" || fresh != "bundled" {
		t.Errorf("the rules were %q and are %q", old, fresh)
	}
}

func TestBundledRulesAreCompiledOnlyWhenAskedFor(t *testing.T) {
	l, _ := testLibrary(t, nil)
	if len(l.Agents()) != 2 || len(l.Warnings()) != 0 {
		t.Errorf("the agents are %v, the warnings %v", l.Agents(), l.Warnings())
	}
	if _, err := l.Rules("broken"); err == nil {
		t.Error("the broken rules compiled")
	}
}
