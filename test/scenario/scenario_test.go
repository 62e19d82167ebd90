package scenario_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/test/scenario"
)

func TestEveryAgentHasARecordingOrAReasonForEachScenario(t *testing.T) {
	const agents = "../../assets/agents"
	entries, err := os.ReadDir(agents)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if err := scenario.Check(filepath.Join(agents, entry.Name())); err != nil {
			t.Error(err)
		}
	}
}

func TestAnAgentThatIsHalfDoneIsRefused(t *testing.T) {
	butLast := scenario.All[:len(scenario.All)-1]
	for name, c := range map[string]struct {
		recorded      []string
		reasons, want string
	}{
		"all recorded":     {scenario.All, `{}`, ""},
		"one has a reason": {butLast, `{"acp": "It has no such mode."}`, ""},
		"all have one":     {nil, `{"all": "It needs a sign-in."}`, ""},
		"neither":          {butLast, `{}`, "acp.jsonl is missing"},
		"both":             {scenario.All, `{"acp": "It has no such mode."}`, "but it is recorded"},
		"a blank reason":   {butLast, `{"acp": " "}`, "has no reason"},
		"a misspelt name":  {scenario.All, `{"gaol": "It has none."}`, "is no scenario"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			write := func(path, content string) {
				if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
					t.Fatal(err)
				}
				if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			write(filepath.Join(folder, "testdata", "cannot.json"), c.reasons)
			for _, name := range c.recorded {
				write(scenario.Recording(folder, name), "")
			}
			err := scenario.Check(folder)
			if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}
