package requests

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"agentlight/hooks"
	"agentlight/internal/status"
)

func TestARequestIsDescribedInFull(t *testing.T) {
	agent := hooks.Agent{Lead: []string{"command", "file_path"}, Omit: []string{"copy"}}
	const options = `"options":[{"label":"A","description":"first"},{"label":"B\u001b"}]`
	for _, c := range []struct {
		kind        status.Kind
		input, text string
		options     []string
	}{
		{status.Permission, `{"content":"a\nb\n","file_path":"/x","copy":"a","mode":null}`, "/x\ncontent: a¶\nb¶", nil},
		{status.Permission, `{"command":"ls","command":"rm x"}`, "ls\ncommand: rm x", nil},
		{status.Permission, `{"rows":[1,{"a":2}],"\u001b":0}`, "rows: [1,{\"a\":2}]\n‹U+001B›: 0", nil},
		{status.Permission, `"Run it?"`, "Run it?", nil},
		{status.Permission, `{"questions":[{"question":"Q"}],"command":"rm x"}`, "rm x\nquestions: [{\"question\":\"Q\"}]", nil},
		{status.Question, `{"questions":[{"question":"Q",` + options + `}]}`, "Q\n1. A: first\n2. B‹U+001B›", []string{"A", "B‹U+001B›"}},
		{status.Question, `{"questions":[{"question":"Q","multiSelect":true,` + options + `}]}`, "Q\n1. A: first\n2. B‹U+001B›", nil},
		{status.Question, `{"questions":[{"question":"Q",` + options + `},{"question":"R"}]}`, "Q\n1. A: first\n2. B‹U+001B›\nR", nil},
	} {
		want := status.Card{Text: c.text, Options: c.options, Source: status.FromHook, Whole: true}
		got, _ := describe(agent, c.kind, c.input, true)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.input, diff)
		}
	}
}

func TestACutIsMarked(t *testing.T) {
	input := (`{"command":"echo ` + strings.Repeat("x", hooks.MaxInput))[:hooks.MaxInput]
	d, _ := describe(hooks.Agent{Lead: []string{"command"}}, status.Permission, input, false)
	if d.Whole || !strings.HasPrefix(d.Text, "echo xxx") || !strings.HasSuffix(d.Text, "xxx…") {
		t.Errorf("whole is %t, and the text %.20q…%q", d.Whole, d.Text, d.Text[max(len(d.Text)-20, 0):])
	}
}
