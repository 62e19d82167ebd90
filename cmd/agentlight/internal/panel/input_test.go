package panel

import (
	"errors"
	"fmt"
	"testing"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/status"
	"agentlight/statusd"
)

var (
	api = session("api", status.AwaitingInput)
	web = session("web", status.AwaitingInput)
	cli = session("cli", status.Thinking)
)

func TestAnswersGoOnlyToASelectedAgentThatWaits(t *testing.T) {
	u := newUser(t, api, web, cli)
	u.presses("y", "down", "J", "enter", "esc")
	u.caused("send api e1 y", "send web e1 down", "send web e1 enter", "send web e1 esc")
	u.presses("down", "y", "enter", "esc")
	u.caused()
	u.sees("cli is not waiting")
	u.presses("x", "w", "n", "w", "w", "f")
	u.caused("send cli e1 ctrl+c", "send api e1 n", "jump api")
}

func TestSelectionStaysWithItsSessionAndDoesNotPassOn(t *testing.T) {
	u := newUser(t, api)
	u.lists(web, api)
	u.presses("y")
	u.caused("send api e1 y")
	u.lists(web)
	u.presses("y")
	u.caused()
	u.sees("api has gone, so nothing was sent")
	u.presses("down", "y")
	u.caused("send web e1 y")
}

func TestSecondYesCannotApproveTheNextRequestUnread(t *testing.T) {
	u := newUser(t, api)
	u.presses("y")
	next := api
	next.Episode = "e2"
	u.lists(session("api", status.Executing))
	u.lists(next)
	u.presses("y")
	u.caused("send api e1 y")
	u.time = noon.Add(readFor)
	u.presses("y")
	u.caused("send api e2 y")
}

func TestARequestThatIsStillListedTakesNoSecondAnswer(t *testing.T) {
	known := api
	known.Agent, known.Kind, known.Source = "claude", status.Permission, status.FromHook
	u := newUser(t, known, web)
	u.presses("y", "enter")
	for range 5 {
		u.time = u.time.Add(swapWithin / 2)
		u.presses("y")
	}
	u.caused("send api e1 1")
	u.sees("api has just been answered")
	u.time = u.time.Add(swapWithin)
	u.presses("n")
	u.caused("send api e1 esc")

	// An unknown dialog may want a whole line, and a key that failed may be tried again.
	u.presses("down", "y", "y", "enter", "J", "J")
	u.caused("send web e1 y", "send web e1 enter", "send web e1 down", "send web e1 down")
	u.refuse = errors.New("tmux did not answer")
	u.presses("n", "n")
	u.caused("send web e1 n", "send web e1 n")
}

func TestTypingToAnAgentDoesNotRunOnIntoItsNewDialog(t *testing.T) {
	u := newUser(t, cli)
	u.presses("a", "t", "r")
	u.lists(session("cli", status.AwaitingInput))
	for _, name := range []string{"y", "x", "enter"} {
		u.time = u.time.Add(typingPause / 2)
		u.presses(name)
	}
	u.caused("send cli e1 t", "send cli e1 r")
	u.sees("keys no longer go to it")
	u.time = u.time.Add(typingPause)
	u.presses("y")
	u.caused("send cli e1 y")

	u.presses("a")
	u.lists(web)
	u.presses("w", "h", "y") // w would select web
	u.caused()
}

func TestKeysGoInOrderAndStopAtTheFirstFailure(t *testing.T) {
	u := newUser(t, api)
	first := u.handle(key("J"))
	if u.handle(key("enter")) != nil {
		t.Fatal("Enter did not wait for ↓")
	}
	u.refuse = errors.New("the pane is gone")
	u.gets(first())
	u.caused("send api e1 down")
	u.sees("the pane is gone")
	u.time = noon.Add(noticeFor)
	u.seesNo("the pane is gone")
}

func TestEveryKeyGoesToTheAgentUntilItsRequestIsSettled(t *testing.T) {
	u := newUser(t, api, web)
	u.presses("a", "down", "2", "ctrl+c")
	u.caused("send api e1 down", "send api e1 2", "send api e1 ctrl+c")
	u.lists(web, session("api", status.Thinking))
	u.presses("ctrl+c")
	if u.caused(); !u.quit {
		t.Error("Ctrl+C did not quit")
	}
}

func TestPromptIsEditedSentWholeAndKeptWhenRefused(t *testing.T) {
	u := newUser(t, cli)
	u.gets(tea.PasteMsg{Content: "xy"})
	u.presses("p", "enter", "q", "y", "left", "backspace", "ctrl+e", "ctrl+j")
	u.gets(tea.PasteMsg{Content: "two\r\n\x1b[201~three 日本"})
	u.presses("ctrl+w")
	u.refuse = fmt.Errorf("no luck: %w", statusd.ErrNoChannel)
	u.presses("enter")
	u.sees("no luck", "press f", "two")
	u.refuse = nil
	u.presses("enter")
	u.caused("prompt cli y\ntwo\n[201~three ", "prompt cli y\ntwo\n[201~three ")
	u.seesNo("Prompt for")
}

func TestRenameAndSnooze(t *testing.T) {
	named := api
	named.Alias = "old"
	u := newUser(t, named)
	u.presses("r", "!", "enter", "r", "ctrl+u", "enter", "s", "enter", "s", "2", "enter")
	u.sees("use a length")
	u.presses("h", "enter", "s", "ctrl+u", "enter")
	u.caused("rename api old!", "rename api ", "snooze api 12:30:00", "snooze api 14:00:00", "snooze api 00:00:00")
}

func TestMouseSelectsAnswersAndChangesTab(t *testing.T) {
	u := newUser(t, api, web)
	u.gets(statusd.Inbox{Events: []statusd.InboxEvent{{ID: "e-2", Title: "second"}, {ID: "e-1", Title: "first"}}})
	u.clicks("web")
	u.clicks("yes")
	u.gets(tea.MouseWheelMsg{Button: tea.MouseWheelUp})
	u.clicks("no ")
	u.clicks("Inbox")
	u.clicks("first")
	u.presses("m")
	u.popup = true
	u.clicks("second")
	u.clicks("second")
	if u.caused("send web e1 y", "send api e1 n", "ack e-1", "jump e-2"); !u.quit {
		t.Error("the popup stayed over the agent")
	}
}

func TestYesAndNoBecomeADialogsOwnKeysOnlyWhereItIsKnown(t *testing.T) {
	for want, s := range map[string][]status.Session{
		"1 esc": {{Agent: "claude", Kind: status.Permission, Source: status.FromHook, Tool: "Bash"}},
		"y n": {
			{Agent: "claude", Kind: status.Permission, Source: status.FromHook, Tool: "ExitPlanMode"},
			{Agent: "claude", Kind: status.Permission, Source: status.FromScreen},
			{Agent: "claude", Kind: status.Question, Source: status.FromHook},
			{Agent: "aider", Kind: status.Permission, Source: status.FromHook},
		},
	} {
		for _, s := range s {
			if got := keyFor(s, "y") + " " + keyFor(s, "n"); got != want {
				t.Errorf("%+v: %s, want %s", s, got, want)
			}
		}
	}
}
