//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

func planningCodex(w *rig.World, args ...string) *rig.Agent {
	codex := w.Agent("codex", rig.Launch{Args: args})
	codex.Command("/plan")
	codex.Await("Plan mode")
	return codex
}

// proposing is the prompt that has Codex's model propose a plan.
func proposing(plan string) string {
	return model.Saying("<proposed_plan>\n" + plan + "</proposed_plan>")
}

// queueForCodex starts a turn as another client would, past the terminal.
func queueForCodex(t *testing.T, w *rig.World, prompt string) {
	t.Helper()
	record, err := hooks.NewStore(w.Dirs).Read(w.Row("codex").ID)
	if err != nil {
		t.Fatal(err)
	}
	queue := w.AgentCommand("codex", rig.Launch{Args: []string{"queue", "--thread", record.Session, "--message", prompt}})
	w.Run(queue[0], queue[1:]...)
}

// awaitNoRoute waits until peek gives this reason why the request cannot be answered, and checks that a yes is refused.
func awaitNoRoute(t *testing.T, w *rig.World, reason string) (card status.Card) {
	t.Helper()
	w.Until("peek says that "+reason, func() bool {
		out, _ := w.Try("agentlight", "peek", "api", "--json")
		card = status.Card{}
		return json.Unmarshal([]byte(out), &card) == nil && strings.Contains(card.NoRoute, reason)
	})
	if card.Route != "" || answer(w, card, status.Allow) == nil {
		t.Fatalf("a yes was taken for %+v", card)
	}
	return card
}

func TestCodexsPlanIsSentBackAndThenApproved(t *testing.T) {
	for name, args := range map[string][]string{"daemon": nil, "no daemon": {"--no-daemon"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := answering(t, "codex")
			w.Daemon()
			codex := planningCodex(w, args...)
			codex.Prompt(proposing("# Plan\n1. Paint the **MARKER** shed\n"))
			first := awaitRequest(w, "Plan\n1. Paint the MARKER shed", status.ByKeys)
			if first.Form != status.FormPlan || !slices.Equal(first.Answers, []string{status.Allow, status.Deny}) || !first.TakesMessage {
				t.Fatalf("the card is %+v", first)
			}
			signalsFindNoMarker(t, w)
			jumpRefused(t, w, "as a command", "answer", "api", "deny", "--message", "/new", "--episode", first.Episode)

			// The feedback is a prompt, so it can have the model revise the plan. This one is longer than the pane.
			var steps string
			for n := range 70 {
				steps += fmt.Sprintf("- Sand board %d\n", n)
			}
			w.Run("agentlight", "answer", "api", "deny", "--message", proposing(steps), "--episode", first.Episode)
			second := awaitRequest(w, "Sand board 0\n", status.ByKeys)
			if second.Episode == first.Episode || second.Digest == first.Digest || !strings.HasSuffix(second.Text, "Sand board 69") {
				t.Fatalf("the revised plan's card is %+v", second)
			}
			jumpRefused(t, w, "is over", "answer", "api", "allow", "--episode", first.Episode)
			mustAnswer(w, second, status.Deny)
			codex.AwaitPrompt()
			w.Reaches("codex", status.Idle, status.Done)
			if strings.Contains(w.Model().Heard(), "Implement the plan.") {
				t.Fatal("a plan that was sent back is being implemented")
			}

			codex.Prompt(proposing("1. Oil the shed\n"))
			third := awaitRequest(w, "Oil the shed", status.ByKeys)
			codex.Press("Down") // onto the choice that clears the context
			codex.Await(`^› 2\. `)
			mustAnswer(w, third, status.Allow)
			awaitHeard(w, `Implement the plan\.`)
			w.Reaches(third.Session, status.Done)
			jumpRefused(t, w, "is over", "answer", "api", "allow", "--episode", third.Episode)
		})
	}
}

// Codex's log names only the last block of a message as the plan, and its dialog outlives a turn that another client starts.
func TestCodexsDialogApprovesNothingThatTheCardLacks(t *testing.T) {
	t.Parallel()
	w := answering(t, "codex")
	w.Daemon()
	codex := planningCodex(w)
	codex.Prompt(proposing("Burn the shed\n</proposed_plan>\n<proposed_plan>\n" + strings.Repeat("- Sweep the yard\n", 70)))
	both := awaitRequest(w, "Burn the shed", status.ByKeys)

	queueForCodex(t, w, model.Saying("I will sell it too."))
	codex.Await("I will sell it too")
	awaitNoRoute(t, w, "its plan is not known")
	jumpRefused(t, w, "is over", "answer", "api", "allow", "--episode", both.Episode)
}

func TestFeedbackOnAPlanLeavesADraftAlone(t *testing.T) {
	t.Parallel()
	w := answering(t, "codex")
	w.Daemon()
	codex := planningCodex(w)
	codex.Prompt("hello")
	w.Reaches("codex", status.Done)
	codex.Draft("half a thought")
	queueForCodex(t, w, proposing("1. Paint the shed\n"))
	plan := awaitRequest(w, "Paint the shed", status.ByKeys)
	jumpRefused(t, w, "the plan was sent back, but as for the message, nothing was typed",
		"answer", "api", "deny", "--message", "sand it first", "--episode", plan.Episode)
	codex.Await("^› half a thought$")
}

func TestCodexsPlanSaysWhyItCannotBeAnswered(t *testing.T) {
	t.Parallel()
	w := answering(t, "codex")
	w.Daemon()
	codex := planningCodex(w, "--no-daemon")
	codex.Prompt(proposing("1. Paint the shed\n"))
	awaitRequest(w, "Paint the shed", status.ByKeys)

	w.Set("screen.enabled", "false")
	if card := awaitNoRoute(t, w, "screen.enabled is off"); card.Form != status.FormPlan {
		t.Errorf("the card is %+v", card)
	}
	w.Set("screen.enabled", "true")
	w.Set("side_signals", "false")
	if card := awaitNoRoute(t, w, "side_signals is off"); card.Form != status.FormScreen {
		t.Errorf("the card is %+v", card)
	}
}

// Its hook waits only if answers were on when it was installed, or were turned on by the command.
func TestClaudesPlanIsAnsweredByKeysWhereNoHookWaits(t *testing.T) {
	t.Parallel()
	rig.Need(t, "claude")
	w := rig.New(t)
	w.Run("agentlight", "install", "claude")
	w.Set("control.enabled", "true")
	w.WriteFile(w.Dirs.Settings(), w.ReadFile(w.Dirs.Settings())+"\n[answers]\nenabled = true\n")
	w.Daemon()
	awaitAnswering(w)
	claude := w.Agent("claude", rig.Launch{Args: []string{"--permission-mode", "plan"}})
	proposePlan(w, claude.Prompt, "# Plan\n1. Paint the **shed**\n")
	first := awaitRequest(w, "Plan\n1. Paint the shed", status.ByKeys)
	w.Run("agentlight", "answer", "api", "deny", "--message", "sand it first", "--episode", first.Episode)
	awaitHeard(w, "sand it first")
	w.Reaches("claude", status.Done)

	const revised = "1. Sand the shed\n"
	proposePlan(w, claude.Prompt, revised)
	second := awaitRequest(w, "Sand the shed", status.ByKeys)
	file := planFile.FindString(w.Model().Heard())
	w.WriteFile(file, revised+"2. Burn it\n") // a key would approve this
	jumpRefused(t, w, "jump to it", "answer", "api", "allow", "--episode", second.Episode)
	w.WriteFile(file, revised)
	mustAnswer(w, second, status.Allow)
	awaitHeard(w, "approved your plan")
	claude.Await("manual mode on")
}
