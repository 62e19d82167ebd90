//go:build e2e

package e2e

import (
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/conversation"
	"agentlight/test/rig/model"
)

func TestLightIsRightThroughAWholeConversation(t *testing.T) {
	t.Parallel()
	for _, agent := range rig.Agents {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			t.Log(conversation.Run(t, agent, rig.Hold))
		})
	}
}

// One daemon runs the hooks of both sessions, with the first terminal's environment.
func TestTwoCodexSessionsKeepTheirOwnStates(t *testing.T) {
	t.Parallel()
	for name, folder := range map[string]string{"two folders": "web", "one folder": "api"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := conversation.SetUp(t, "codex")
			first, second := w.Agent("codex", rig.Launch{}), w.Agent("codex", rig.Launch{Dir: folder})

			// The later terminal speaks first, so that the order of starts gives nothing away.
			second.Prompt("HOLD")
			two := w.Reaches("codex", status.Thinking).ID
			tool := w.Tool()
			first.Prompt("RUN " + tool.Command)
			one := otherThan(w, two)

			watcher := w.Watch()
			expect := func(ofOne, ofTwo status.State) {
				t.Helper()
				watcher.Expect(one, ofOne)
				watcher.Expect(two, ofTwo)
			}
			expect(status.AwaitingInput, status.Thinking)
			for id, agent := range map[string]*rig.Agent{one: first, two: second} {
				pane := w.Row(id).Pane["TMUX_PANE"]
				if mayBeUnknown := folder == "api"; pane != agent.ID && (pane != "" || !mayBeUnknown) {
					t.Errorf("the session in pane %s is said to be in %q", agent.ID, pane)
				}
			}

			second.Await(model.Streaming)
			w.Model().Release()
			expect(status.AwaitingInput, status.Done)
			second.Prompt("RUN touch refused")
			expect(status.AwaitingInput, status.AwaitingInput)
			first.Approve()
			expect(status.Executing, status.AwaitingInput)
			second.AwaitDialog()
			second.Answer("Escape")
			expect(status.Executing, status.Idle)
			tool.Release()
			expect(status.Done, status.Idle)

			// The first terminal started the daemon, which must not take the second's row with it.
			first.Kill()
			if folder != "api" {
				watcher.Expect(one, rig.Gone)
			}
			second.Prompt("HOLD again")
			watcher.Expect(two, status.Thinking)
			second.Kill()
			expect(rig.Gone, rig.Gone)
		})
	}
}

// The first Cline starts a hub, which runs the hooks of the later ones with its environment.
func TestAClineSessionInTheHubFindsItsTerminal(t *testing.T) {
	t.Parallel()
	w := conversation.SetUp(t, "cline")
	first := w.Agent("cline", rig.Launch{})
	first.Prompt("SAY")
	one := w.Reaches("cline", status.Done).ID
	second := w.Agent("cline", rig.Launch{Dir: "web"})
	second.Prompt("RUN touch asked")
	two := otherThan(w, one)
	if pane := w.Reaches(two, status.AwaitingInput).Pane["TMUX_PANE"]; pane != second.ID {
		t.Errorf("the session in pane %s is said to be in %q", second.ID, pane)
	}
	second.Kill()
	w.Reaches(two, rig.Gone)
	w.Settles(one, status.Done)
}

func otherThan(w *rig.World, known string) (id string) {
	w.Until("a second session is listed", func() bool {
		for _, session := range w.Status().Sessions {
			if session.ID != known {
				id = session.ID
			}
		}
		return id != ""
	})
	return id
}

// Codex fires PermissionRequest here too, though it asks a model and not the user.
func TestCodexApprovingByItselfIsNeverYellow(t *testing.T) {
	t.Parallel()
	w := conversation.SetUp(t, "codex")
	codex := w.Agent("codex", rig.Launch{Args: []string{"--approve-for-me"}})
	watcher, tool := w.Watch(), w.Tool()

	codex.Prompt("RUN " + tool.Command)
	w.Until("the reviewer has let the tool run", tool.Started)
	watcher.Expect("codex", rig.Working...)
	tool.Release()
	watcher.Expect("codex", status.Done)
}
