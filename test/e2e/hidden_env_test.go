//go:build e2e

package e2e

import (
	"testing"

	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/test/rig"
)

func TestApprovalShowsWhereShellsHideTheirEnvironment(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"codex", "gemini"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig.Need(t, name)
			w := rig.New(t)
			w.Setenv(proc.HideEnvVariable, "sh,dash,bash,zsh,sleep,cat,touch")
			w.Run("agentlight", "install", name)
			agent, tool := w.Agent(name, rig.Launch{}), w.Tool()
			watcher := w.Watch()
			agent.Prompt("RUN " + tool.Command)
			watcher.Expect(name, status.AwaitingInput)
			agent.Approve()
			watcher.Expect(name, status.Executing)
			if source := w.Row(name).Source; source != status.FromProcess {
				t.Errorf("the source is %s", source)
			}
			tool.Release()
			watcher.Expect(name, status.Done)
		})
	}
}
