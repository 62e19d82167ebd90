//go:build e2e && agents

package e2e

import (
	"path/filepath"
	"slices"
	"testing"

	"agentlight/test/rig"
	"agentlight/test/rig/conversation"
	"agentlight/test/scenario"
)

func TestScenarios(t *testing.T) {
	folders, _ := filepath.Glob("../../assets/agents/*/testdata")
	if len(folders) < len(rig.Agents) {
		t.Fatalf("found only the folders %q", folders)
	}
	for _, folder := range folders {
		agent := filepath.Base(filepath.Dir(folder))
		reasons, err := scenario.Reasons(filepath.Dir(folder))
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range scenario.All {
			t.Run(agent+"/"+name, func(t *testing.T) {
				if reason := reasons[name]; reason != "" {
					t.Skip(reason)
				} else if gap := scenario.Gaps[agent+"/"+name]; gap != "" {
					t.Skip("the light is known to be wrong: " + gap)
				} else if !slices.Contains(rig.Agents, agent) {
					t.Fatal("the agent has no driver in test/rig")
				}
				t.Parallel()
				conversation.Play(t, agent, name)
			})
		}
	}
}
