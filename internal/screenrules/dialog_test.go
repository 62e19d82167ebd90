package screenrules

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/status"
)

const (
	botHead = `{"kind": "BOT", "version": 1, "rules": [{"id": "trust", "state": "BLOCKED", "anyLineRegex": ["Trust\\?"]}]`
	botKeys = `, "input": {"regex": "^bot>(?<text>.*)\\z", "pasted": "\\[paste\\]"},
		"dialogs": [{"regex": "(?<body>^Run .*\\n)(?<choices>Once No Always)\\z", "subjects": ["Run (?<lead>.*)"],
			"allow": {"key": "enter", "regex": "(?<chosen>Once) (?<other>No) (?<other>Always)"}}]`
)

func botRules(t *testing.T) *Rules {
	t.Helper()
	rules, err := Parse("bot.json", []byte(botHead+botKeys+"}"))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestEnterAllowsOnlyWhereTheColoursShowTheHighlight(t *testing.T) {
	const on, off = "\x1b[48;2;250;178;131m", "\x1b[49m"
	rules := botRules(t)
	for styled, want := range map[string]string{
		"Run ls\n" + on + "Once" + off + " No Always":                      "enter",
		"Run ls\n\x1b[48:5:215mOnce\x1b[m No Always":                       "enter",
		"an earlier frame\n" + on + "Once" + off + " No Always":            "enter",
		"Run ls\nOnce " + on + "No" + off + " Always":                      "",
		"Run ls\nOnce No " + on + "Always":                                 "",
		"Run ls\nOnce No Always":                                           "",
		"Run ls\n" + on + "Once" + off + " No Always\nthe screen moved on": "",
		"": "",
	} {
		if d, _ := rules.Dialog(Screen{Text: "Run ls\nOnce No Always", Styled: styled}); d.Keys[Allow] != want {
			t.Errorf("%q: the keys are %v", styled, d.Keys)
		}
	}
}

func TestFaintTextInTheInputLineIsAPlaceholder(t *testing.T) {
	rules := botRules(t)
	for styled, want := range map[string]Input{
		"bot> \x1b[2mrun the tests":                {},
		"bot> \x1b[7mr\x1b[0;2mun the tests":       {},
		"bot> run \x1b[2mthe tests":                {Text: "run the tests"},
		"bot> \x1b[38;2;2;2;2mrun the tests\x1b[m": {Text: "run the tests"},
		"bot> \x1b[7mr":                            {Text: "r"},
		"bot> \x1b[2m[paste]":                      {Text: "[paste]", Pasted: true},
	} {
		f, _ := ParseFixture("-", []byte(styled))
		if got, ok := rules.Input(f.Screen); !ok || got != want {
			t.Errorf("%q: got %+v", styled, got)
		}
	}
}

func TestADialogOfUnknownShapeHasOnlyItsText(t *testing.T) {
	want := Dialog{Kind: status.Permission, Text: "A folder\nTrust?\n  Yes\n  No"}
	for _, choices := range []string{"│ ❯ Yes │\n│   No │", "│   Yes │\n│ ❯ No │"} {
		got, _ := botRules(t).Dialog(Screen{Text: "earlier\n╭──────────╮\n│ A folder │\n│ Trust? │\n" + choices + "\n╰──────────╯"})
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAUsersFileTakesTheBundledDialogsAndInputLineThatItLacks(t *testing.T) {
	for own, want := range map[string][2]bool{
		"":                {true, true},
		`, "dialogs": []`: {false, true},
		`, "input": {"regex": "^mine>(?<text>.*)\\z"}`: {true, false},
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "bot.json"), []byte(botHead+own+"}"), 0o600); err != nil {
			t.Fatal(err)
		}
		rules, err := Open(fstest.MapFS{"bot/screen.json": {Data: []byte(botHead + botKeys + "}")}}, folder).Rules("bot")
		if err != nil {
			t.Fatal(err)
		}
		var got [2]bool
		_, got[0] = rules.Dialog(Screen{Text: "Run ls\nOnce No Always"})
		_, got[1] = rules.Input(Screen{Text: "bot>"})
		if got != want {
			t.Errorf("with %q, the bundled dialog and input line are known: %v", own, got)
		}
	}
}

func TestMistakesInDialogsAndInputLinesAreNamed(t *testing.T) {
	const shape = `"regex": "(?<body>a)(?<choices>b)"`
	for keys, want := range map[string]string{
		`"input": {"regex": "^>"}`:                                            "regex needs a group (?<text>…)",
		`"input": {}`:                                                         `the key "regex" is missing`,
		`"dialogs": [{"regex": "(?<body>a)"}]`:                                "regex needs a group (?<choices>…)",
		`"dialogs": [{` + shape + `, "cut": "("}]`:                            "bad pattern in cut",
		`"dialogs": [{` + shape + `, "subjects": [""]}]`:                      "subjects is empty",
		`"dialogs": [{` + shape + `, "allow": {"key": "yes", "regex": "b"}}]`: `key is "yes"`,
	} {
		if _, err := Parse("bot.json", []byte(botHead+", "+keys+"}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}
