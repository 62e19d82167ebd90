package screenrules

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/status"
)

// versionOne is a frozen sample of the format, with every key.
const versionOne = `{
  "kind": "TOY", "version": 1, "comment": "é", "displayName": "Toy",
  "processNames": ["toy"], "scriptPaths": ["@toys/toy"], "fallbackState": "UNKNOWN",
  "rules": [
    {"id": "stopped", "state": "IDLE", "ending": "interrupted", "priority": 1, "contains": ["stopped"]},
    {"id": "asks", "state": "BLOCKED", "requestKind": "question", "priority": 100, "comment": "…",
     "region": {"bottomNonEmptyLines": 8}, "anyLineRegex": ["\\?$"], "regex": "^yes$", "contains": ["yes"],
     "notContains": ["never"], "title": "^toy", "alternateScreen": false}
  ]
}`

func fileWith(rules string) string { return `{"kind": "TOY", "version": 1, "rules": [` + rules + `]}` }

func mustParse(t *testing.T, file string) *Rules {
	t.Helper()
	rules, err := Parse("toy.json", []byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestVersionOneIsReadHoweverItWasSaved(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(versionOne)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, file := range []string{versionOne, "\ufeff" + strings.ReplaceAll(versionOne, "\n", "\r\n"), string(wide)} {
		got := mustParse(t, file).Judge(Screen{Text: "│ stopped, go on?\nyes\n", Title: "toy"})
		want := Finding{State: Blocked, Rule: "asks", Kind: status.Question, Line: "stopped, go on?"}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestConditions(t *testing.T) {
	for _, c := range []struct {
		name, conditions string
		holds, fails     Screen
	}{
		{"region skips blank lines", `"region": {"bottomNonEmptyLines": 2}, "contains": ["a\nb"]`, Screen{Text: "a\n \n\nb\n\n"}, Screen{Text: "a\nb\nc"}},
		{"no region keeps them", `"contains": ["a\n\nb"]`, Screen{Text: "a  \n\nb"}, Screen{Text: "a\nb"}},
		{"any pattern in one line", `"anyLineRegex": ["^z", "^a\\s+b$"]`, Screen{Text: "é\na b  \ny"}, Screen{Text: "a\nb"}},
		{"regex spans lines", `"regex": "^a$.*^b$"`, Screen{Text: "é\na\nx\nb"}, Screen{Text: "ax\nb"}},
		{"contains needs all", `"contains": ["a", "b"]`, Screen{Text: "b\na"}, Screen{Text: "a B"}},
		{"any veto counts", `"contains": ["a"], "notContains": ["x", "y"]`, Screen{Text: "a"}, Screen{Text: "y\na"}},
		{"a veto keeps to the region", `"region": {"bottomNonEmptyLines": 1}, "regex": "a", "notContains": ["x"]`, Screen{Text: "x\na"}, Screen{Text: "ax"}},
		{"title needs one", `"title": ".*"`, Screen{Title: "t"}, Screen{Text: "t", Title: "  "}},
		{"alternate screen", `"alternateScreen": false`, Screen{}, Screen{Alt: true}},
		{"all conditions", `"anyLineRegex": ["a"], "regex": "b"`, Screen{Text: "a\nb"}, Screen{Text: "b"}},
		{"empty screen", `"region": {"bottomNonEmptyLines": 3}, "anyLineRegex": ["^"]`, Screen{Text: "a"}, Screen{Text: "\n\n"}},
	} {
		rules := mustParse(t, fileWith(`{"id": "r", "state": "WORKING", `+c.conditions+`}`))
		if got := rules.Judge(c.holds); got.State != Working || got.Rule != "r" {
			t.Errorf("%s: %+v gives %+v", c.name, c.holds, got)
		}
		if got := rules.Judge(c.fails); got.State != Idle || got.Rule != "" {
			t.Errorf("%s: %+v gives %+v", c.name, c.fails, got)
		}
	}
}

func TestHighestPriorityWinsAndTiesKeepTheirOrder(t *testing.T) {
	rules := mustParse(t, fileWith(`
		{"id": "low", "state": "IDLE", "priority": -1, "contains": ["a"]},
		{"id": "first", "state": "DONE", "priority": 5.0, "contains": ["a"]},
		{"id": "second", "state": "LIMITED", "priority": 5, "contains": ["a"], "regex": null}`))
	if got := rules.Judge(Screen{Text: "a"}); got.Rule != "first" {
		t.Errorf("got %+v", got)
	}
}

func TestRunawayRuleIsSkippedAndNamed(t *testing.T) {
	rules := mustParse(t, fileWith(`
		{"id": "slow", "state": "BLOCKED", "priority": 2, "anyLineRegex": ["^(a|aa)+\\1$"]},
		{"id": "next", "state": "WORKING", "priority": 1, "contains": ["!"]}`))
	line := strings.Repeat("a", 200) + "!"
	want := Finding{State: Working, Rule: "next", Line: line, TooSlow: []string{"slow"}}
	if diff := cmp.Diff(want, rules.Judge(Screen{Text: strings.Repeat(line+"\n", 500)})); diff != "" {
		t.Error(diff)
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	rule := func(keys string) string { return fileWith("\n" + `{"id": "r", "state": "IDLE", ` + keys + `}`) }
	for _, c := range []struct{ file, want string }{
		{"", "toy.json:1:1: the file is empty"},
		{"{\n\"é\": 1,}", "toy.json:2:8: not JSON"},
		{`{"kind": "TOY"`, "toy.json:1:14: not JSON"},
		{"{\n\"kind\": \"\xe9\"}", "toy.json:2: the text is not UTF-8"},
		{`[]`, "toy.json:1:1: the file must be an object"},
		{`{"kind": "TOY", "version": 2, "future": 1}`, "toy.json:1:28: version is 2"},
		{`{"kind": "TOY", "version": 1}`, `toy.json:1:1: the key "rules" is missing`},
		{`{"Kind": "TOY"}`, `toy.json:1:2: unknown key "Kind"`},
		{`{"kind": "../x", "version": 1, "rules": []}`, "toy.json:1:10: kind must be"},
		{rule(`"contain": ["a"]`), `toy.json:2:30: unknown key "contain"`},
		{rule(`"regex": "a", "regex": "b"`), `toy.json:2:44: the key "regex" appears twice`},
		{rule(`"region": {"top": 1}`), `toy.json:2:41: unknown key "top" in region`},
		{rule(`"region": {"bottomNonEmptyLines": -1}`), "toy.json:2:64: bottomNonEmptyLines cannot be negative"},
		{rule(`"anyLineRegex": ["a", "("]`), `toy.json:2:52: rule "r": bad pattern in anyLineRegex`},
		{rule(`"contains": "a"`), "toy.json:2:42: contains must be a list"},
		{rule(`"contains": [""]`), "toy.json:2:43: contains holds an empty string"},
		{rule(`"priority": 1.5`), "toy.json:2:42: priority must be a whole number"},
		{rule(`"alternateScreen": "no"`), "toy.json:2:49: alternateScreen must be true or false"},
		{rule(`"requestKind": "auth"`), "toy.json:2:45: rule \"r\": only a BLOCKED rule"},
		{rule(`"region": {}, "notContains": ["a"], "contains": []`), `toy.json:2:1: rule "r" has no condition`},
		{rule(`"regex": "a"},` + "\n" + `{"id": "r", "state": "IDLE"`), `toy.json:3:8: duplicate id "r"`},
		{fileWith(`{"id": "r", "state": "UNKNOWN"}`), `toy.json:1:62: state is "UNKNOWN"`},
		{fileWith(strings.Repeat("{},", maxRules) + "{}"), "toy.json:1:40: there are 201 rules"},
		{strings.Repeat("[", 20000), "toy.json:1:10001: not JSON"},
		{strings.Repeat(" ", MaxFile+1), "toy.json: the file is larger than"},
	} {
		if _, err := Parse("toy.json", []byte(c.file)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%.100s\n got: %v\nwant: %s", c.file, err, c.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(versionOne, "go on?\nyes")
	f.Add(fileWith(`{"id": "r", "state": "DONE", "region": {"bottomNonEmptyLines": 1}, "regex": "$"}`), "\xff\n\n")
	f.Fuzz(func(t *testing.T, file, text string) {
		rules, err := Parse("toy.json", []byte(file))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "toy.json:") {
				t.Errorf("the error has no place: %v", err)
			}
		} else if got := rules.Judge(Screen{Text: text, Title: "toy"}); got.State == "" || strings.Contains(got.Line, "\n") {
			t.Errorf("got %+v", got)
		}
	})
}
