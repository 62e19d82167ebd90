package assets_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"agentlight/assets"
	"agentlight/assets/agents"
	"agentlight/internal/screenrules"
)

type namedFixture struct {
	screenrules.Fixture
	name string
}

// eachAgent calls check with an agent's bundled rules and its fixtures.
func eachAgent(t testing.TB, check func(agent string, rules *screenrules.Rules, fixtures []namedFixture)) {
	t.Helper()
	for _, agent := range screenrules.Open(assets.Rules(), t.TempDir()).Agents() {
		rules, err := agent.Rules()
		if err != nil {
			t.Fatal(err)
		}
		paths, _ := filepath.Glob(filepath.Join("agents", agent.Name, "testdata", "screens", "*.txt"))
		var fixtures []namedFixture
		for _, path := range paths {
			fixture, err := screenrules.ReadFixture(path)
			if err != nil {
				t.Fatal(err)
			}
			fixtures = append(fixtures, namedFixture{fixture, path})
		}
		check(agent.Name, rules, fixtures)
	}
}

func TestEveryAgentHasRules(t *testing.T) {
	var got []string
	eachAgent(t, func(agent string, _ *screenrules.Rules, _ []namedFixture) { got = append(got, agent) })
	want := strings.Fields("aider antigravity claude cline codex copilot crush cursor gemini goose grok kilo kimi omp opencode pi qwen")
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryFixtureGetsItsVerdict(t *testing.T) {
	eachAgent(t, func(_ string, rules *screenrules.Rules, fixtures []namedFixture) {
		for _, f := range fixtures {
			got := rules.Judge(f.Screen)
			if got.Rule == "" {
				got.Rule = screenrules.NoRule
			}
			if got.State != f.State || got.Rule != f.Rule {
				t.Errorf("%s: got %s by %s, want %s by %s", f.name, got.State, got.Rule, f.State, f.Rule)
			}
			if !strings.HasPrefix(f.Source, "recorded") && !strings.HasPrefix(f.Source, "reconstructed") {
				t.Errorf("%s: add `#! source=recorded …` or `#! source=reconstructed …`", f.name)
			}
		}
	})
}

func TestEveryRuleIsPinnedByAFixture(t *testing.T) {
	eachAgent(t, func(agent string, rules *screenrules.Rules, fixtures []namedFixture) {
		if own, _ := agents.Screens.ReadFile(agent + "/screen.json"); gjson.GetBytes(own, "like").Exists() {
			return // the other agent's fixtures pin them
		}
		for _, id := range rules.IDs() {
			if !slices.ContainsFunc(fixtures, func(f namedFixture) bool { return f.Rule == id }) {
				t.Errorf("%s: no fixture expects the rule %s", agent, id)
			}
		}
	})
}

// A dialog that was answered, or that a reply quotes, is text above a screen
// that has moved on.
func TestDialogAboveALiveScreenIsNotBlocked(t *testing.T) {
	eachAgent(t, func(agent string, rules *screenrules.Rules, fixtures []namedFixture) {
		for _, dialog := range fixtures {
			for _, live := range fixtures {
				if dialog.State != screenrules.Blocked || live.State == screenrules.Blocked || live.State == screenrules.Limited || live.Rule == screenrules.NoRule {
					continue
				}
				if agent == "crush" && dialog.Rule == "approval-prompt" && live.State == screenrules.Working {
					continue // it does float above a working screen
				}
				for _, keep := range []int{7, 1000} {
					both := live.Screen
					both.Text = dialog.Text + lastLines(live.Text, keep)
					if got := rules.Judge(both); got.State == screenrules.Blocked {
						t.Errorf("%s above %d lines of %s is BLOCKED by %s", dialog.name, keep, live.name, got.Rule)
					}
				}
			}
		}
	})
}

func lastLines(text string, count int) string {
	lines := slices.DeleteFunc(strings.SplitAfter(text, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	return strings.Join(lines[max(len(lines)-count, 0):], "")
}

func TestPaddedRowsAndOtherSpinnerFramesChangeNoVerdict(t *testing.T) {
	frames := strings.NewReplacer("⠋", "⠧", "⠹", "⠇", "⠼", "⠙", "✢", "✽", "✶", "·", "◑", "◒", "◦", "•", "█░", "░█")
	eachAgent(t, func(_ string, rules *screenrules.Rules, fixtures []namedFixture) {
		for _, f := range fixtures {
			f.Text = strings.ReplaceAll(frames.Replace(f.Text), "\n", "    \r\n") + "\n\n   \n"
			if got := rules.Judge(f.Screen); got.State != f.State {
				t.Errorf("%s: got %s, want %s", f.name, got.State, f.State)
			}
		}
	})
}

func TestAgentsAreKnownByTheirProcesses(t *testing.T) {
	library := screenrules.Open(assets.Rules(), t.TempDir())
	for _, c := range []struct{ name, line, want string }{
		{"claude", "claude --resume", "claude"},
		{"2.1.358", "claude", "claude"},
		{"node", "node /usr/lib/node_modules/@anthropic-ai/claude-code/cli.js", "claude"},
		{"node", "node --no-warnings=DEP0040 /opt/npx/node_modules/.bin/gemini", "gemini"},
		{"node", `C:\node\node.exe C:\npm\node_modules\@google\gemini-cli\dist\index.js`, "gemini"},
		{"deno", "deno run -A npm:@google/gemini-cli@latest", "gemini"},
		{"bun", "bun x opencode-ai", "opencode"},
		{".opencode-wrapp", "/nix/store/x/bin/.opencode-wrapped", "opencode"},
		{"MainThread", "/opt/copilot-linux-x64/copilot", "copilot"},
		{"MainThread", "agent --use-system-ca /opt/cursor-agent/versions/2026.10.01/index.js", "cursor"},
		{"python3.12", "python3.12 -m aider", "aider"},
		{"Python", "/Library/Python -X utf8 /opt/venv/bin/aider --no-git", "aider"},
		{"node", "node -r ./trace.js /usr/bin/qwen", "qwen"},
		{"agy", "agy", "antigravity"},
		{"kimi-code", "kimi-code", "kimi"},
		{"kilo", "kilo", "kilo"},
		{"pi", "pi", "pi"},
		{"vim", "vim claude", ""},
		{"tail", "tail -f /var/log/codex", ""},
		{"node", "node /srv/claude/server.js gemini", ""},
		{"node", "node /srv/@google/gemini-cli-fork/index.js", ""},
		{"bash", "bash -c claude", ""},
	} {
		got := ""
		if agent, ok := library.Identify(c.name, strings.Fields(c.line)); ok {
			got = agent.Name
		}
		if got != c.want {
			t.Errorf("%s (%s) is %q, want %q", c.name, c.line, got, c.want)
		}
	}
}
