//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

var underWrapper = rig.Launch{Prefix: []string{"agentlight", "run", "--"}}

func TestRunFollowsAgentsWithoutHooksOrDaemon(t *testing.T) {
	for _, name := range []string{"claude", "codex"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			w.Set("side_signals", "false") // Claude Code's status file would tell the same
			agent := w.Agent(name, underWrapper)
			w.Reaches(name, status.Idle)

			agent.Prompt("HOLD")
			w.Reaches(name, status.Thinking)
			agent.Await(model.Streaming)
			agent.Interrupt()
			w.Settles(name, status.Idle)

			agent.Prompt("RUN touch made")
			agent.AwaitDialog()
			if row := w.Settles(name, status.AwaitingInput); row.Kind != status.Permission || row.Source != status.FromOSC || row.Project != "api" {
				t.Errorf("%+v", row)
			}
			agent.Approve()
			w.Settles(name, status.Done)

			agent.Prompt("FAIL 400")
			w.Reaches(name, status.Error)
			agent.Command("/exit")
			w.Reaches(name, rig.Gone)
		})
	}
}

func TestRunAndHooksMakeOneRow(t *testing.T) {
	for _, name := range []string{"claude", "codex"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := rig.New(t)
			w.Run("agentlight", "install", name)
			agent := w.Agent(name, underWrapper)
			agent.Prompt("RUN touch made")
			agent.AwaitDialog()
			w.Until("the one row has the hook's tool and the report's word", func() bool {
				rows := w.Status().Sessions
				return len(rows) == 1 && rows[0].State == status.AwaitingInput && rows[0].Tool != "" && slices.Contains(rows[0].Sources, status.FromOSC)
			})
			agent.Approve()
			w.Settles(name, status.Done)
		})
	}
}

func TestShellFindsAnAgentAndLetsItBeSuspended(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	command := w.AgentCommand("claude", rig.Launch{})
	w.Set("side_signals", "false")
	w.WriteFile(".bashrc", "PS1='own> '\n")
	// The command comes in variables, which need no quoting.
	line := ""
	for i, word := range command {
		name := "WORD" + string(rune('A'+i/26)) + string(rune('A'+i%26))
		w.Setenv(name, word)
		line += ` "$` + name + `"`
	}
	pane := w.Pane("agentlight", "shell", "bash")
	pane.Await(`^own>`)
	pane.Enter(line)
	w.Until("it has reported", func() bool { return w.Row("claude").Source == status.FromOSC })
	row := w.Settles("claude", status.Idle)
	pane.Press("C-z")
	pane.Await(`Stopped`)
	w.Reaches("claude", rig.Gone)
	pane.Enter("fg")
	if again := w.Settles("claude", status.Idle); again.ID != row.ID {
		t.Errorf("it was %s and is %s", row.ID, again.ID)
	}
}
