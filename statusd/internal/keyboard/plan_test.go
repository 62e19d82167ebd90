package keyboard

import (
	"strings"
	"testing"

	"agentlight/internal/screenrules"
)

// The plans of the recordings.
const (
	shortPlan = "# Plan\n\n1. Paint the **shed** with `red` [paint](http://x.example/p)\n2. Dry it\n\n" +
		"| a | b |\n|---|---|\n| one | two |\n\n```sh\nrm -rf x\n```\n- [ ] last thing\n"
	richPlan = "# Plan\n\n1. Paint the **shed** with `red` [paint](http://x.example/p)\n" +
		"1. Edit [the main file](/tmp/src/main.go:12) &amp; <b>more</b> $x^2$\n   1. nested\n      1. deeper\n\n" +
		"| a | b |\n|---|---|\n| one | two |\n\n```sh\nrm -rf x\n```\n> quoted\n- [x] last thing\n"
)

func TestARecordedDialogShowsItsOwnPlanAndNoOther(t *testing.T) {
	longPlan := numbered("- Do step %d of it\n", 70)
	for fixtures, plan := range map[string]string{
		"codex plan plan-moved": shortPlan, "codex plan-rich": richPlan, "codex plan-long plan-narrow plan-wrapped": longPlan,
		"claude plan": "# Plan\n1. Paint the shed\n", "claude plan-rich": richPlan, "claude plan-long plan-narrow": longPlan,
	} {
		eachFixture(fixtures, func(name string) {
			d := recordedDialog(t, name)
			if !ShowsPlan(d, plan) {
				t.Errorf("%s does not show its plan, but %+v", name, d.Plan)
			}
			for _, other := range []string{
				"", "Drop the database", "First drop the database.\n" + plan + "\nThen drop it again.",
				strings.NewReplacer("Paint", "Never paint", "Do step", "Skip step").Replace(plan),
				strings.NewReplacer("Paint the", "Paint", "of it", "it").Replace(plan),
				strings.NewReplacer("shed", "shed 2", "step 6", "step 5").Replace(plan),
			} {
				if ShowsPlan(d, other) {
					t.Errorf("%s shows %q", name, other)
				}
			}
		})
	}
	if ShowsPlan(recordedDialog(t, "codex/command"), "touch a.made") {
		t.Error("a command's dialog shows a plan")
	}
}

func TestAPlanIsKnownHoweverItIsDrawn(t *testing.T) {
	type shown = screenrules.Excerpt
	const table = "| File | Change |\n|---|---|\n| main.go | parse the flags |\n"
	for _, c := range []struct {
		why, plan string
		screen    shown
		want      bool
	}{
		{"a broken word", "Rename everything", shown{Text: "Rename every\nthing"}, true},
		{"a row that starts like an item", "Set it to 3. Then stop", shown{Text: "Set it to\n3. Then stop"}, true},
		{"a link as its short path", "Edit [it](/home/dev/api/a.go#L3) now", shown{Text: "Edit a.go:3 now"}, true},
		{"an address as a link", "See https://x.example now", shown{Text: "See https://x.example (https://x.example) now"}, true},
		{"a link by reference", "See [docs][1] now\n\n[1]: https://x.example", shown{Text: "See docs (https://x.example) now"}, true},
		{"a formula", "Add\n$$\\alpha + \\beta$$\nDone", shown{Text: "Add\nα + β\nDone"}, true},
		{"a diagram", "Flow\n```mermaid\ngraph TD\nA[Start] --> B[End]\n```", shown{Text: "Flow\n│ Start │\n│ End ├◄─┘"}, true},
		{"wrapped cells", table, shown{Text: "File   Change\nmain.  parse the\ngo     flags"}, true},
		{"another cell", table, shown{Text: "File     Change\nmain.go  erase the flags"}, false},
		{"no spaces", "先把棚子刷成红色", shown{Text: "先把棚子\n刷成红色"}, true},
		{"Windows line ends", strings.ReplaceAll(table, "\n", "\r\n"), shown{Text: "File Change\nmain. parse\ngo the flags"}, true},
		{"another order", "Back up, then delete", shown{Text: "delete, then Back up"}, false},
		{"more than the screen has", "Paint the whole shed red. Sell it", shown{Text: "Paint the whole shed red."}, false},
		{"its start", "Paint the whole shed red. Sell it", shown{Text: "Paint the whole shed red.", CutBelow: true}, true},
		{"its start, where the end is in view", "Paint the whole shed red. Sell it", shown{Text: "Paint the whole shed red.", CutAbove: true}, false},
		{"too little of it", "Paint the whole shed red. Sell it", shown{Text: "Sell it", CutAbove: true}, false},
		{"neither end", "Paint the whole shed red", shown{Text: "Paint the whole shed red", CutAbove: true, CutBelow: true}, false},
		{"nothing in view", table, shown{CutAbove: true}, false},
	} {
		if got := ShowsPlan(screenrules.Dialog{OfPlan: true, Plan: c.screen}, c.plan); got != c.want {
			t.Errorf("%s: got %v", c.why, got)
		}
	}
}

func TestOnlyThePlainYesApprovesAPlan(t *testing.T) {
	for name, change := range map[string][2]string{
		"codex/plan":       {"1. Yes, implement this plan ", "1. Yes, implement this plan and push "},
		"claude/plan":      {"2. Yes, manually approve edits", "2. Yes, auto-accept edits"},
		"claude/plan-rich": {"3. Tell Claude what to change", "3. and push it"}, // left in the field, it would go with the yes
	} {
		rules, screen := recorded(t, name)
		screen.Text = strings.Replace(screen.Text, change[0], change[1], 1)
		if d, _ := rules.Dialog(screen); !d.OfPlan || d.Keys[screenrules.Allow] != "" {
			t.Errorf("%s with %q gives %+v", name, change[1], d)
		}
	}
}

func BenchmarkShowsPlan(b *testing.B) {
	plan := numbered("- Do [step](a.go) %d of it\n", 30000)
	d := screenrules.Dialog{OfPlan: true, Plan: screenrules.Excerpt{Text: numbered("• Do step %d of it\n", 60), CutBelow: true}}
	for b.Loop() {
		ShowsPlan(d, plan)
	}
}
