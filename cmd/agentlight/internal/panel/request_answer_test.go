package panel

import (
	"testing"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd"
)

func permission(text string) status.Detail {
	return status.Detail{Text: text, Source: status.FromHook, Whole: true, Route: status.ByHook, Answers: []string{status.Allow, status.Deny}}
}

// newAnswerer has answers on, and has had a request on the screen for long enough.
func newAnswerer(t *testing.T, asked status.Detail) *user {
	u := newUser(t)
	u.asked = asked
	settings := config.Defaults()
	settings.Answers.Enabled = true
	u.gets(statusd.Update{Snapshot: status.NewSnapshot([]status.Session{api}, status.Counts{Waiting: 1}), Settings: settings})
	u.time = u.time.Add(readFor)
	return u
}

func TestYAndNTakeTheRequestsRouteOnce(t *testing.T) {
	for key, answer := range map[string]string{"y": "allow", "n": "deny"} {
		u := newAnswerer(t, permission("make"))
		u.sees("y allow", "n deny")
		u.presses(key, key)
		u.caused("answer api e1 " + answer)
	}
}

func TestARequestThatHasJustChangedTakesNoKey(t *testing.T) {
	u := newAnswerer(t, permission("make"))
	u.asked = permission("rm x")
	u.gets(staleMsg{})
	for range 5 {
		u.time = u.time.Add(readFor - 1)
		u.presses("y")
	}
	u.caused()
	u.sees("has a new request")
}

func TestALongRequestIsAllowedOnlyOnceEveryLineWasInView(t *testing.T) {
	u := newAnswerer(t, permission(numbered(60)))
	u.seesNo("y allow")
	u.presses("y", "enter", "v", "y", "G", "y")
	u.caused()
	u.presses("g")
	for range 60 {
		u.presses("down")
	}
	u.sees("y allow")
	u.presses("y")
	u.caused("answer api e1 allow")
}

func TestADigitPicksAnOptionOnlyOnTheRequestsPage(t *testing.T) {
	u := newAnswerer(t, status.Detail{
		Text: "Which?\n1. Tabs\n2. Spaces", Source: status.FromHook, Whole: true,
		Options: []string{"Tabs", "Spaces"}, Route: status.ByHook, Answers: []string{"1", "2"},
	})
	u.presses("y", "1", "v")
	u.caused()
	u.clicks("2 Spaces")
	u.caused("answer api e1 2")
}

func TestWithNoRouteAKeyGoesToThePaneUnlessItMayMiss(t *testing.T) {
	asked := status.Detail{Text: "make", Source: status.FromHook, Whole: true}
	u := newAnswerer(t, asked)
	u.presses("y")
	u.caused("send api e1 y")

	asked.Others = 1
	u = newAnswerer(t, asked)
	u.sees("several requests open")
	u.presses("y")
	u.caused()
}

func TestWithAnswersOnARequestThatIsOnlyOnTheScreenTakesNoYes(t *testing.T) {
	u := newAnswerer(t, status.Detail{Text: "Press enter to confirm", Source: status.FromScreen})
	asking := api
	asking.Kind = status.Permission
	u.gets(statusd.Update{Snapshot: status.NewSnapshot([]status.Session{asking}, status.Counts{Waiting: 1}), Settings: u.settings})
	u.time = u.time.Add(readFor)
	u.presses("y", "enter")
	u.caused()
	u.sees("not known in full")
}
