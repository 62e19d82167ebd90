package keyboard

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"agentlight/assets"
	"agentlight/internal/screenrules"
)

// This file holds the bundled rules to screens that were recorded from the agents.

var bundled = sync.OnceValue(func() *screenrules.Library { return screenrules.Open(assets.Rules(), "no-overrides") })

const agentsFolder = "../../../assets/agents"

// recorded returns the rules and the screen of a fixture such as "claude/command".
func recorded(t testing.TB, name string) (*screenrules.Rules, screenrules.Screen) {
	t.Helper()
	agent, file, _ := strings.Cut(name, "/")
	rules, err := bundled().Rules(agent)
	if err != nil {
		t.Fatal(err)
	}
	fixture, err := screenrules.ReadFixture(filepath.Join(agentsFolder, agent, "testdata", "keyboard", file+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return rules, fixture.Screen
}

func recordedDialog(t *testing.T, name string) screenrules.Dialog {
	t.Helper()
	rules, screen := recorded(t, name)
	d, ok := rules.Dialog(screen)
	if !ok {
		t.Fatalf("%s shows no dialog", name)
	}
	return d
}

func numbered(format string, count int) (text string) {
	for n := range count {
		text += fmt.Sprintf(format, n)
	}
	return text
}

func manyWords(count int) string { return strings.TrimPrefix(numbered("word%d ", count+1), "word0 ") }

// What the model asked for in the recordings.
var (
	longCommand    = numbered("echo step %d\n", 70) + "touch long.made"
	wrappedCommand = "touch " + numbered("some/long/folder/file-%d.txt ", 7) + strings.Repeat("x", 100)
	notesPatch     = "*** Begin Patch\n*** Add File: notes.txt\n+hello\n*** End Patch\n"
)

// posing is a command that draws a dialog's top and its first choice.
func posing(heading string) string {
	return "touch a\n" + strings.Repeat("─", 90) + "\n" + heading + "\n1. Yes\ntouch b"
}

const (
	whole, cut = true, false
	question   = "Which database?"
	notes      = "/home/dev/api/notes.txt"
	digits     = "1=1 2=2"
	oneOrEsc   = "allow=1 deny=esc"
)

var recordedDialogs = []struct {
	fixtures string // an agent, and its fixtures
	keys     string
	whole    bool
	request  string // empty if the dialog can be taken for no request
}{
	{"claude command command-moved command-narrow", oneOrEsc, whole, "touch a.made"},
	{"claude command-comment", "", whole, "touch a.made"},
	{"claude wrapped", oneOrEsc, whole, wrappedCommand},
	{"claude long", oneOrEsc, cut, longCommand},
	{"claude posing", oneOrEsc, whole, posing(" Bash command")},
	{"claude described", oneOrEsc, whole, "touch a"},
	{"claude write", oneOrEsc, whole, notes},
	{"claude write-long", oneOrEsc, cut, "/home/dev/api/sub/big.txt"},
	{"claude edit", oneOrEsc, whole, "/home/dev/api/old.txt"},
	{"claude read", oneOrEsc, whole, "/home/dev/outside.txt"},
	{"claude fetch", oneOrEsc, whole, "http://127.0.0.1:18401/spec"},
	{"claude question question-moved", digits, whole, question},
	{"claude question-typing several-choices", "", whole, question},
	{"claude two-questions plan-typing", "", cut, ""},
	{"claude plan plan-rich plan-long plan-narrow", "allow=2 deny=esc", cut, ""},

	{"codex command command-moved command-narrow", "allow=y deny=esc", whole, "touch a.made"},
	{"codex several", "allow=y deny=esc", whole, "touch two.made"},
	{"codex wrapped", "allow=y deny=esc", whole, wrappedCommand},
	{"codex long", "allow=y deny=esc", cut, longCommand},
	{"codex posing", "allow=y deny=esc", cut, posing("Would you like to run the following command?\n\n$ ls")},
	{"codex posing-reason", "allow=y deny=esc", whole, "touch a"},
	{"codex blank-lines", "allow=y deny=esc", cut, ""},
	{"codex edit", "allow=y deny=esc", cut, notesPatch},
	{"codex question", digits, whole, question},
	{"codex question-notes two-questions", "", cut, ""},
	{"codex plan plan-moved plan-rich plan-long plan-narrow plan-wrapped", "allow=1 deny=3", cut, ""},

	{"gemini command command-moved command-narrow", oneOrEsc, whole, "touch a.made"},
	{"gemini several", oneOrEsc, whole, "touch one.made"},
	{"gemini wrapped", oneOrEsc, whole, wrappedCommand},
	{"gemini long", oneOrEsc, cut, longCommand},
	{"gemini posing", oneOrEsc, whole, posing(" ? Shell  ls")},
	{"gemini write", oneOrEsc, whole, notes},
	{"gemini write-long", oneOrEsc, cut, "/home/dev/api/sub/big.txt"},
	{"gemini edit", oneOrEsc, whole, "/home/dev/api/old.txt"},
	{"gemini question question-moved", digits, whole, question},
	{"gemini question-typing", "", whole, question},
	{"gemini several-choices two-questions", "", cut, ""},

	{"copilot command command-moved command-narrow", oneOrEsc, whole, "touch a.made"},
	{"copilot several", oneOrEsc, whole, "touch one.made"},
	{"copilot wrapped", oneOrEsc, whole, wrappedCommand},
	{"copilot long", oneOrEsc, cut, longCommand},
	{"copilot posing", oneOrEsc, whole, posing(" Run a command")},
	{"copilot write", oneOrEsc, whole, notes},
	{"copilot write-long", oneOrEsc, cut, "/home/dev/api/big.txt"},
	{"copilot read", oneOrEsc, whole, "/home/dev/outside.txt"},
	{"copilot question", "", whole, "Which colour?"},

	{"qwen command command-moved command-narrow", oneOrEsc, whole, "touch a.made"},
	{"qwen several", oneOrEsc, whole, "touch one.made"},
	{"qwen described", oneOrEsc, whole, "touch a"},
	{"qwen wrapped", oneOrEsc, whole, wrappedCommand},
	{"qwen long", oneOrEsc, cut, longCommand},
	{"qwen posing", oneOrEsc, whole, posing(" ? Shell  ls")},
	{"qwen write", oneOrEsc, whole, notes},
	{"qwen write-long", oneOrEsc, cut, "/home/dev/api/sub/big.txt"},
	{"qwen question question-moved", digits, whole, question},
	{"qwen question-typing", "", whole, question},
	{"qwen several-choices two-questions plan", "", cut, ""},

	{"kimi command command-moved command-narrow", "allow=1 deny=3", whole, "touch a.made"},
	{"kimi command-comment", "", whole, "touch a.made"},
	{"kimi swarm", "allow=1 deny=3", whole, "touch first.made"},
	{"kimi wrapped", "allow=1 deny=3", whole, wrappedCommand},
	{"kimi long", "allow=1 deny=3", cut, longCommand},
	{"kimi posing", "allow=1 deny=3", whole, posing(" ▶ Run this command?")},
	{"kimi write", "allow=1 deny=3", whole, "/home/dev/notes.txt"},
	{"kimi write-long", "allow=1 deny=3", cut, "/home/dev/big.txt"},
	{"kimi question", "", whole, question},
	{"kimi several-choices plan", "", cut, ""},

	{"opencode command command-narrow", "allow=enter deny=esc", whole, "touch a.made"},
	{"opencode command-moved command-without-colours", "deny=esc", whole, "touch a.made"},
	{"opencode command-comment several-choices two-questions", "", cut, ""},
	{"opencode wrapped wrapped-side-bar", "allow=enter deny=esc", whole, wrappedCommand},
	{"opencode long", "allow=enter deny=esc", cut, longCommand},
	{"opencode blank-lines", "allow=enter deny=esc", cut, ""},
	{"opencode posing", "allow=enter deny=esc", whole, posing("△ Permission required")},
	{"opencode write", "allow=enter deny=esc", whole, notes},
	{"opencode write-long", "allow=enter deny=esc", cut, "/home/dev/api/big.txt"},
	{"opencode question", digits, whole, question},
	{"opencode question-typing", "", whole, question},

	{"kilo command command-narrow", "allow=enter deny=ctrl+c", whole, "touch a.made"},
	{"kilo command-moved", "deny=ctrl+c", whole, "touch a.made"},
	{"kilo command-comment", "", cut, ""},
	{"kilo long", "allow=enter deny=ctrl+c", cut, longCommand},
	{"kilo write", "allow=enter deny=ctrl+c", whole, notes},
	{"kilo question", digits, whole, question},

	{"pi command command-narrow", "allow=enter deny=esc", whole, "touch a.made"},
	{"pi command-moved", "deny=esc", whole, "touch a.made"},
	{"pi wrapped", "allow=enter deny=esc", whole, wrappedCommand},
	{"pi posing", "allow=enter deny=esc", whole, posing("\n Allow this call?\n\n→ Yes\n  No")},

	{"grok command command-moved", "allow=2 deny=3", whole, "sleep 3 && echo ran >ran.txt"},
	{"grok command-comment command-unfocused", "", whole, "sleep 3 && echo ran >ran.txt"},
	{"grok long", "allow=2 deny=3", cut, "rm " + manyWords(150)},
	{"grok write", "allow=3 deny=4", cut, notes},
	{"grok subagent-start", "allow=2 deny=3", cut, ""},
	{"grok question", digits, whole, "Which colour?"},

	{"omp command", "allow=enter deny=esc", whole, "sleep 3"},
	{"omp command-moved", "deny=esc", whole, "sleep 3"},
	{"omp long", "allow=enter deny=esc", cut, "rm " + manyWords(450)},
	{"omp write", "allow=enter deny=esc", whole, notes},
	{"omp question", "", cut, ""},

	{"cline command command-narrow", "allow=y deny=n", whole, "touch a.made"},
	{"cline three-lines", "allow=y deny=n", whole, "touch a\ntouch b\ntouch c"},
	{"cline four-lines nine-commands blank-lines low-pane wrapped", "allow=y deny=n", cut, ""},
	{"cline write", "allow=y deny=n", cut, notes},
	{"cline question", "", cut, ""},
}

func eachFixture(fixtures string, check func(name string)) {
	names := strings.Fields(fixtures)
	for _, name := range names[1:] {
		check(names[0] + "/" + name)
	}
}

func keysOf(d screenrules.Dialog) string {
	var pairs []string
	for _, answer := range slices.Sorted(maps.Keys(d.Keys)) {
		pairs = append(pairs, answer+"="+d.Keys[answer])
	}
	return strings.Join(pairs, " ")
}

func TestRecordedDialogsOfferTheirKeysToTheirOwnRequest(t *testing.T) {
	for _, c := range recordedDialogs {
		eachFixture(c.fixtures, func(name string) {
			d := recordedDialog(t, name)
			if keys := keysOf(d); keys != c.keys || d.Whole != c.whole {
				t.Errorf("%s: the keys are %q and whole is %v, want %q and %v", name, keys, d.Whole, c.keys, c.whole)
			}
			if c.request != "" && !Shows(d, c.request, []string{"rm -rf other"}) {
				t.Errorf("%s does not show its request, but %+v %q", name, d.Lead, d.Paths)
			}
			others := []string{"touch a", "touch b", "ls", "touch a.mad", "touch a.made; rm -rf x", "/home/dev/api/my-notes.txt", "echo step 0"}
			for _, other := range others {
				if other != c.request && Shows(d, other, nil) {
					t.Errorf("%s shows %q", name, other)
				}
			}
			if c.keys != "" && strings.Contains(d.Text, "SAY") {
				t.Errorf("%s holds the transcript:\n%s", name, d.Text)
			}
			rules, screen := recorded(t, name)
			if in, ok := rules.Input(screen); ok {
				t.Errorf("%s has an input line: %+v", name, in)
			}
		})
	}
}

func TestADialogsTextIsWithoutFrameHintsAndHighlight(t *testing.T) {
	for name, want := range map[string][2]string{
		"claude/edit": {"Edit file\nold.txt\n\n1  one\n2 -two\n2 +2\n3  three\n\nDo you want to make this edit to old.txt?\n  1. Yes\n" +
			"  2. Yes, and switch to accept edits (auto-approve file edits and common file commands)\n     for this session (shift+tab)\n  3. No",
			"old.txt\n1  one\n2 -two\n2 +2\n3  three"},
		"gemini/several": {"? Shell  touch one.made\n\n  touch one.made\n\nAllow execution of [Shell]?\n\n" +
			"  1. Allow once\n  2. Allow for this session\n  3. No, suggest changes (esc)", "touch one.made"},
		"opencode/command": {"△ Permission required\n  # Shell command\n\n$ touch a.made\n\n Allow once   Allow always   Reject", "touch a.made"},
	} {
		if d := recordedDialog(t, name); [2]string{d.Text, d.Subject} != want {
			t.Errorf("%s: the text and the subject are\n%q, want\n%q", name, [2]string{d.Text, d.Subject}, want)
		}
	}
}

func TestMovingTheHighlightChangesNoText(t *testing.T) {
	for _, c := range recordedDialogs {
		eachFixture(c.fixtures, func(name string) {
			if first, moved := strings.CutSuffix(name, "-moved"); moved {
				if before, after := recordedDialog(t, first).Text, recordedDialog(t, name).Text; before != after {
					t.Errorf("%s: the text was\n%s\nand is\n%s", name, before, after)
				}
			}
		})
	}
}

// A dialog that was answered, or that a reply quotes, is text above a screen that has moved on.
func TestADialogAboveAnInputLineOrAShellHasNoKeys(t *testing.T) {
	for _, c := range recordedDialogs {
		eachFixture(c.fixtures, func(name string) {
			agent, _, _ := strings.Cut(name, "/")
			rules, dialog := recorded(t, name)
			_, live := recorded(t, agent+"/empty")
			for _, below := range []string{live.Text, "\nGoodbye.\n\ndev@box:~/api$"} {
				if d, _ := rules.Dialog(screenrules.Screen{Text: dialog.Text + below}); len(d.Keys) > 0 {
					t.Errorf("%s offers %v above\n%s", name, d.Keys, below)
				}
			}
		})
	}
}

func TestRecordedInputLines(t *testing.T) {
	const all = "claude codex gemini copilot qwen kimi opencode kilo pi cline"
	for _, c := range []struct {
		agents, fixture string
		want            string
	}{
		{all, "empty", "empty"},
		{all, "working", "empty"},
		{all, "empty-narrow", "empty"},
		{"grok omp", "empty", "empty"},
		{"grok omp", "working", "empty"},
		{"grok omp", "draft", "one\ntwo"},
		{"grok omp", "pasted", "pasted"},
		{"omp", "completing-command", "menu"},
		{"grok", "completing-command", "/compact"}, // it shows the rest of the one command that Enter would run
		{"grok omp", "shell-mode", "none"},
		{"grok", "draft-like-suggestion", "All finished."},
		{"grok", "model-menu", "menu"},
		{"omp", "model-menu", "none"},
		{"claude", "queued", "empty"},
		{"codex copilot", "empty-shaded", "empty"},
		{"opencode", "empty-side-bar", "empty"},
		{all, "draft", "one\ntwo"},
		{"codex copilot", "draft-shaded", "one\ntwo"},
		{"claude codex gemini copilot qwen kimi kilo pi", "draft-below-a-blank-line", "low"},
		{"claude codex gemini copilot qwen kimi kilo pi cline", "pasted", "pasted"},
		{"claude codex gemini qwen kimi kilo pi cline", "completing-command", "menu"},
		{"claude codex gemini copilot qwen kilo cline", "completing-file", "menu"},
		{"opencode kilo cline", "model-menu", "menu"},
		{"cline", "model-menu-over-text", "menu"},
		{"copilot", "command-with-hint", "/clear"},
		{"claude codex gemini copilot qwen kimi pi", "model-menu", "none"},
		{"claude codex gemini copilot qwen kimi opencode kilo", "shell-mode", "none"},
	} {
		for agent := range strings.FieldsSeq(c.agents) {
			rules, screen := recorded(t, agent+"/"+c.fixture)
			if got := inputOf(rules, screen); got != c.want {
				t.Errorf("%s/%s: got %q, want %q", agent, c.fixture, got, c.want)
			}
		}
	}
}

func inputOf(rules *screenrules.Rules, s screenrules.Screen) string {
	switch in, ok := rules.Input(s); {
	case !ok:
		return "none"
	case in.Menu:
		return "menu"
	case in.Pasted:
		return "pasted"
	case in.Text == "":
		return "empty"
	default:
		return in.Text
	}
}

// These are the fixtures of the verdicts, which are all that some agents have.
func TestInputLinesAndDialogsAmongTheOtherFixtures(t *testing.T) {
	want := map[string]string{
		"aider/interrupted": "empty", "aider/completion-menu": "none", "goose/finished": "empty", "goose/draft": "now the tests",
		"antigravity/working": "empty", "antigravity/own-model-menu": "none", "antigravity/working-with-draft": "keep the names",
		"cursor/plan-accepted": "empty", "cursor/working-with-draft": "and keep the old names", "gemini/finished-0.22": "empty",
		"claude/failed": "empty", "codex/own-permissions-menu": "none",
	}
	paths, _ := filepath.Glob(filepath.Join(agentsFolder, "*", "testdata", "screens", "*.txt"))
	for _, path := range paths {
		agent := filepath.Base(filepath.Join(path, "..", "..", ".."))
		name := agent + "/" + strings.TrimSuffix(filepath.Base(path), ".txt")
		rules, _ := bundled().Rules(agent)
		f, err := screenrules.ReadFixture(path)
		if err != nil {
			t.Fatal(err)
		}
		d, asks := rules.Dialog(f.Screen)
		if asks != (f.State == screenrules.Blocked) {
			t.Errorf("%s is %s, and a dialog shows: %v", name, f.State, asks)
		}
		if len(d.Keys) > 0 && !d.OfPlan && slices.ContainsFunc([]string{"plan", "trust", "login", "update"}, func(word string) bool { return strings.Contains(name, word) }) {
			t.Errorf("%s offers %v", name, d.Keys)
		}
		if got := inputOf(rules, f.Screen); want[name] != "" && got != want[name] {
			t.Errorf("%s: got %q, want %q", name, got, want[name])
		}
		delete(want, name)
	}
	if len(want) > 0 {
		t.Errorf("fixtures are missing: %v", want)
	}
}

func BenchmarkReadingADialog(b *testing.B) {
	for _, name := range []string{"claude/long", "gemini/long", "opencode/wrapped-side-bar"} {
		rules, screen := recorded(b, name)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rules.Dialog(screen)
			}
		})
	}
}
