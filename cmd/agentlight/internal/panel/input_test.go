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
	u := newAnswerer(t, permission("make"), web, cli)
	u.presses("down", "down", "y", "n", "esc")
	u.caused()
	u.sees("cli is not waiting")
	u.presses("x", "w", "n", "w", "w", "f")
	u.caused("send cli e1 ctrl+c", "answer api e1 deny to make", "jump api")
}

func TestSelectionStaysWithItsSessionAndDoesNotPassOn(t *testing.T) {
	u := newAnswerer(t, permission("make"))
	u.lists(web, api)
	u.presses("y")
	u.caused("answer api e1 allow to make")
	u.lists(web)
	u.waits(swapWithin)
	u.presses("y")
	u.caused()
	u.sees("api has gone, so nothing was sent")
	u.presses("down")
	u.waits(readFor)
	u.presses("y")
	u.caused("answer web e1 allow to make")
}

func TestSelectionFollowsAProgramToItsNextRow(t *testing.T) {
	before, after := api, web
	before.Pane = map[string]string{"TMUX_PANE": "%1"}
	after.Pane = before.Pane
	u := newUser(t, before)
	u.lists(cli, after)
	u.presses("f")
	u.caused("jump web")
}

func TestASecondRawKeyCannotApproveTheNextRequestUnread(t *testing.T) {
	u := newUser(t, api)
	u.presses("a", "1")
	next := api
	next.Episode = "e2"
	u.lists(next)
	u.presses("1")
	u.caused("send api e1 1")
	u.waits(readFor)
	u.presses("1")
	u.caused("send api e2 1")
}

func TestTypingToAnAgentDoesNotRunOnIntoItsNewDialog(t *testing.T) {
	u := newUser(t, cli)
	u.presses("a", "t", "r")
	u.asked = permission("make")
	u.lists(session("cli", status.AwaitingInput))
	for _, name := range []string{"y", "x", "enter"} {
		u.waits(typingPause / 2)
		u.presses(name)
	}
	u.caused("send cli e1 t", "send cli e1 r")
	u.sees("keys no longer go to it")
	u.waits(typingPause)
	u.presses("y")
	u.caused("answer cli e1 allow to make")

	u.presses("a")
	u.lists(web)
	u.presses("w", "h", "y") // w would select web
	u.caused()
}

func TestKeysGoInOrderAndStopAtTheFirstFailure(t *testing.T) {
	u := newUser(t, api)
	u.presses("a")
	first := u.handle(key("down"))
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

func TestEveryKeyGoesToTheAgentUntilItsRequestIsSettledOrTheUserLeaves(t *testing.T) {
	u := newUser(t, api, web)
	u.presses("a", "down", "q", "left", "backspace", "ctrl+c")
	u.sees("the whole pane", "Ctrl+] back")
	u.presses("ctrl+]", "z", "a")
	u.caused("send api e1 down", "send api e1 q", "send api e1 left", "send api e1 backspace", "send api e1 ctrl+c")
	u.lists(web, session("api", status.Thinking))
	u.presses("ctrl+c")
	if u.caused(); !u.quit {
		t.Error("Ctrl+C did not quit")
	}
}

func TestNoRawKeyGoesToAPaneThatIsNotInView(t *testing.T) {
	u := newUser(t, api)
	u.pane = status.Card{NoRoute: "screen.enabled is off"}
	u.presses("a")
	u.sees("screen.enabled is off")
	u.presses("y", "enter")
	u.caused()
}

func TestPromptIsEditedSentWholeAndKeptWhenRefused(t *testing.T) {
	u := newUser(t, cli)
	u.gets(tea.PasteMsg{Content: "xy"})
	u.presses("p", "enter", "q", "y", "left", "backspace", "ctrl+e", "ctrl+j")
	u.gets(tea.PasteMsg{Content: "two\r\n\x1b[201~three 日本"})
	u.presses("ctrl+w")
	u.refuse = fmt.Errorf("no luck: %w", statusd.ErrNoChannel)
	u.presses("enter")
	u.waits(2 * noticeFor)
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
	u := newAnswerer(t, permission("make"), web)
	u.gets(statusd.Inbox{Events: []statusd.InboxEvent{{ID: "e-2", Title: "second"}, {ID: "e-1", Title: "first"}}})
	u.clicks("web")
	u.waits(readFor)
	u.clicks("allow")
	u.waits(swapWithin)
	u.gets(tea.MouseWheelMsg{Button: tea.MouseWheelUp})
	u.clicks("deny")
	u.clicks("Inbox")
	u.clicks("first")
	u.presses("m")
	u.popup = true
	u.clicks("second")
	u.clicks("second")
	if u.caused("answer web e1 allow to make", "answer api e1 deny to make", "ack e-1", "jump e-2"); !u.quit {
		t.Error("the popup stayed over the agent")
	}
}
