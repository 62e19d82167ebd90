//go:build e2e

package e2e

import (
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/conversation"
)

func TestLightIsRightUnderTheAgentClientProtocol(t *testing.T) {
	t.Parallel()
	for _, agent := range rig.ACPAgents {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			w := conversation.SetUp(t, agent)
			w.Set("hide_headless", "true")
			editor, watcher := w.Editor(agent), w.Watch()
			ends := func(states ...status.State) {
				t.Helper()
				editor.AwaitEnd()
				watcher.Expect(agent, states...)
			}
			cancelled := func(withNoSignal bool) {
				t.Helper()
				if withNoSignal {
					w.Until("the row is unsure", func() bool { return w.Row(agent).Unsure })
				} else {
					ends(status.Idle)
				}
			}
			asks := func(command string) {
				t.Helper()
				editor.Prompt("RUN " + command)
				editor.AwaitRequest()
				watcher.Expect(agent, status.AwaitingInput)
			}

			editor.Prompt("HOLD")
			watcher.Expect(agent, status.Thinking)
			w.Model().Release()
			ends(status.Done)

			tool := w.Tool()
			asks(tool.Command)
			editor.Approve()
			watcher.Expect(agent, rig.Working...)
			tool.Release()
			ends(status.Done)

			asks("touch refused")
			editor.Refuse()
			ends(status.Done, status.Idle) // some agents tell the model, and go on

			asks("touch cancelled")
			editor.Cancel()
			cancelled(agent == "gemini")

			editor.Prompt("HOLD again")
			watcher.Expect(agent, status.Thinking)
			editor.Cancel()
			cancelled(agent == "qwen")
			if rows := w.Status().Sessions; len(rows) != 1 {
				t.Errorf("got the rows %+v", rows)
			}
			editor.Kill()
			watcher.Expect(agent, rig.Gone)
		})
	}
}
