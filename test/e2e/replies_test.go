//go:build e2e

package e2e

import (
	"slices"
	"strings"
	"testing"

	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

func TestAFinishTellsWhatItSaidAndHowFullItIsAndTakesAReply(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"claude", "codex", "copilot", "gemini", "opencode", "qwen", "kimi", "pi", "omp"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := answering(t, name)
			w.Daemon()
			awaitAnswering(w)
			agent, panel := w.Agent(name, rig.Launch{}), w.Pane("agentlight", "panel")
			agent.Prompt(model.Saying("The MARKER is **done**.\n\nShall I go on?"))
			w.Reaches(name, status.Done)
			w.Until("the row says how full it is", func() bool {
				row := w.Row(name)
				return row.ContextPercent != nil && row.Model != ""
			})
			said := func() bool {
				return strings.Contains(w.Run("agentlight", "peek", "api", "--json"), `"The MARKER is done.\n\nShall I go on?"`)
			}
			w.Until("peek has the reply", said)
			signalsFindNoMarker(t, w)

			agent.AwaitPrompt()
			byID := slices.Contains([]string{"codex", "opencode", "pi", "omp"}, name)
			if byID { // keys would be refused for it
				agent.Type("halftyped")
				agent.Await("halftyped")
			}
			// The panel shows a finish later than `status` does, since it first waits for the user's own stop hooks.
			panel.Await(`done .* api (?s:.*)Shall I go on`)
			panel.Press("p")
			panel.Await("Prompt for")
			panel.Enter("yes, and paint it")
			panel.Await("Sent")
			awaitHeard(w, "yes, and paint it")
			if strings.Contains(w.Model().Heard(), "halftyped") {
				t.Error("the draft was sent too")
			}
			w.Until("the old reply is gone", func() bool { return !said() })
		})
	}
}

func TestTheNamesThatAUserGaveTellRowsApart(t *testing.T) {
	t.Parallel()
	for name, command := range map[string]string{"qwen": "/rename billing", "pi": "/name billing"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := answering(t, name)
			w.Daemon()
			agent := w.Agent(name, rig.Launch{})
			agent.Prompt("hello")
			w.Reaches(name, status.Done)
			agent.AwaitPrompt()
			agent.Command(command)
			w.Until("the row has the name", func() bool { return w.Row(name).Name == "billing" })
		})
	}
}

func TestNamesakesGoByTheNamesOfTheirWindows(t *testing.T) {
	t.Parallel()
	w := rig.New(t)
	w.Daemon()
	for _, window := range []string{"review", "tests"} {
		pane, agent := w.Pane("sleep", "infinity"), w.StandIn("api")
		w.Tmux("rename-window", "-t", pane.ID, window)
		hook := agent.Hook("UserPromptSubmit", nil)
		hook.Env = append(hook.Env, "TMUX_PANE="+pane.ID, "TMUX="+strings.TrimSpace(w.Tmux("display-message", "-p", "#{socket_path},#{pid},0")))
		if err := hook.Run(); err != nil {
			t.Fatal(err)
		}
	}
	w.Until("each has its window's name", func() bool {
		listed := w.Run("agentlight", "status")
		return strings.Contains(listed, "api (review)") && strings.Contains(listed, "api (tests)")
	})
}
