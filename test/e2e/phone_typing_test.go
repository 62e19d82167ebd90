//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"agentlight/test/rig"
)

const writtenEarlier = "You wrote this before the card changed"

func runHook(t *testing.T, agent *rig.StandIn, event string, fields object) {
	t.Helper()
	if err := agent.Hook(event, fields).Run(); err != nil {
		t.Fatal(err)
	}
}

func finishSaying(t *testing.T, agent *rig.StandIn, words string) {
	t.Helper()
	agent.Send("UserPromptSubmit")
	runHook(t, agent, "Stop", object{"last_assistant_message": words})
}

func TestTypedTextIsNeitherLostNorPassedOffAsMeantForAnotherCard(t *testing.T) {
	t.Parallel()
	w, _ := pageWorld(t)
	phone, _, _ := pairedPhone(w)
	agent := w.StandIn("api")
	shows := func(want bool, text string) {
		t.Helper()
		if page := phone.Text(); strings.Contains(page, text) != want {
			t.Errorf("%q should be shown: %v, but the page shows\n%s", text, want, page)
		}
	}
	holdsBackAReload := func() bool { return phone.Eval(`!dispatchEvent(new Event('beforeunload', {cancelable: true}))`).Bool() }

	t.Log("a subagent's request covers a question for a while")
	agent.Ask("AskUserQuestion", object{"questions": []object{{"question": "Which database?", "options": []object{{"label": "A"}, {"label": "B"}}}}})
	phone.Await("Which database?")
	if holdsBackAReload() {
		t.Error("a reload is held back with nothing to lose")
	}
	phone.Fill("Something else: Which database?", "DuckDB")
	if !holdsBackAReload() {
		t.Error("a reload would lose the text unasked")
	}
	subagent := object{"agent_id": "helper", "tool_input": object{"command": "make sub"}}
	runHook(t, agent, "PermissionRequest", subagent)
	phone.Await("Asked by a subagent", "DuckDB")
	phone.Screenshot("covered")
	shows(false, "Settled elsewhere")
	shows(true, writtenEarlier)
	runHook(t, agent, "PostToolUse", subagent)
	phone.Await("Something else", "DuckDB")
	shows(false, "cannot be sent now")
	phone.Tap("Send answer")
	phone.Await("Answered")

	t.Log("a reply was begun for an earlier turn")
	finishSaying(t, agent, "Shall I paint it?")
	awaitCardClosed(phone)
	phone.Tap("Shall I paint it?")
	phone.Until("the message is open", func() bool { return strings.Contains(phone.Eval(`card.innerText`).Str, "Shall I paint it?") })
	phone.Await("Answer it in its terminal") // the stand-in has no pane, and the page says so before anything is typed
	phone.Fill("Your reply", "yes, do")
	shows(false, writtenEarlier)
	finishSaying(t, agent, "Shall I burn it?")
	phone.Until("the next message is open", func() bool { return strings.Contains(phone.Eval(`card.innerText`).Str, "Shall I burn it?") })
	phone.Spot("Send")
	shows(true, writtenEarlier)

	t.Log("the session ends in mid-sentence")
	agent.Kill()
	phone.Await("No longer listed")
	phone.Screenshot("gone")
	shows(true, "yes, do")
	phone.Tap("Close")
	phone.Until("the text is thrown away", func() bool { return !holdsBackAReload() })
}
