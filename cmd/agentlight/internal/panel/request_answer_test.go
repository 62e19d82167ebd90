package panel

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/status"
)

func permission(text string) status.Card {
	return status.Card{Text: text, Source: status.FromHook, Whole: true, Route: status.ByHook, Answers: []string{status.Allow, status.Deny}}
}

// newAnswerer has had a request on the screen for long enough.
func newAnswerer(t *testing.T, asked status.Card, sessions ...status.Session) *user {
	u := newUser(t, append([]status.Session{api}, sessions...)...)
	u.isAsked(asked)
	u.waits(readFor)
	return u
}

func TestYAndNAnswerTheCardOnTheScreenOnce(t *testing.T) {
	for key, want := range map[string][2]string{"y": {"allow", "Allowed"}, "n": {"deny", "Denied"}} {
		u := newAnswerer(t, permission("make"))
		u.sees("y allow", "n deny")
		u.presses(key)
		u.sees(want[1])
		for range 5 { // a held key
			u.waits(swapWithin - 1)
			u.presses(key)
		}
		u.caused("answer api e1 " + want[0] + " to make")
	}
}

func TestACardThatHasJustChangedTakesANoButNoYes(t *testing.T) {
	u := newAnswerer(t, permission("make"))
	u.isAsked(permission("rm x"))
	for range 5 {
		u.seesNo("y allow")
		u.waits(readFor - 1)
		u.presses("y")
	}
	u.caused()
	u.sees("has a new request")
	u.presses("n")
	u.caused("answer api e1 deny to rm x")
}

func TestACardCountsAsUnreadAfterItWasOutOfView(t *testing.T) {
	for _, away := range [][]string{{"?", "q"}, {"down", "up"}, {"tab", "left"}} {
		u := newAnswerer(t, permission("make"), cli)
		u.presses(away[0])
		u.isAsked(permission("rm x"))
		u.asked = permission("make")
		u.presses(away[1], "y")
		u.caused()
	}
}

func TestALongRequestIsAllowedOnlyOnceEveryLineWasInView(t *testing.T) {
	u := newAnswerer(t, permission(numbered(60)))
	u.seesNo("y allow")
	u.presses("y", "enter", "y", "G", "y")
	u.caused()
	u.presses("g")
	for range 60 {
		u.presses("down")
	}
	u.sees("y allow")
	u.presses("y")
	u.caused("answer api e1 allow to line 1.")
}

func TestAPanelWithNoRoomForTheCardTakesNoYes(t *testing.T) {
	u := newAnswerer(t, status.Card{})
	u.gets(tea.WindowSizeMsg{Width: 120, Height: 6})
	u.isAsked(permission("make\ninstall"))
	u.waits(readFor)
	u.presses("y")
	u.caused()
}

func TestADigitPicksAnOptionAndChangesNoTab(t *testing.T) {
	u := newAnswerer(t, status.Card{
		Text: "Which?\n1. Tabs\n2. Spaces", Source: status.FromHook, Whole: true,
		Options: []string{"Tabs", "Spaces"}, Route: status.ByHook, Answers: []string{"1", "2"},
	})
	u.seesNo("y allow")
	u.presses("y", "n", "3")
	u.caused()
	u.clicks("2 Spaces")
	u.caused("answer api e1 2 to Which?")
}

func TestWhileAKeyWouldGoToThePaneItsDialogIsInView(t *testing.T) {
	for _, text := range []string{"make", numbered(60)} {
		card := permission(text)
		card.Route, card.Dialog = status.ByKeys, numbered(30)+"\n1. Yes\n2. No"
		newAnswerer(t, card).sees("1. Yes", "2. No", "n deny")
	}
}

func TestWithNoRouteNoKeyIsSentAndThePanelSaysWhy(t *testing.T) {
	u := newAnswerer(t, status.Card{Text: "The plan", Source: status.FromHook, Whole: true, NoRoute: "its dialog has no such key"})
	u.sees("its dialog has no such key")
	u.seesNo("y allow")
	u.presses("y", "n", "1", "esc", "J", "K", "enter", "enter")
	u.caused()
	u.sees("The plan", "q back")
}

func TestAReasonGoesWithTheNoToTheCardThatWasRead(t *testing.T) {
	card := permission("make")
	card.TakesMessage = true
	u := newAnswerer(t, card)
	u.presses("t", "enter")
	u.sees("type a reason first")
	u.isAsked(permission("rm x"))
	u.presses("n", "o", "enter")
	u.caused("answer api e1 deny no to make")
}

func TestQuestionsAreAnsweredOneByOneAndSentTogether(t *testing.T) {
	options := []string{"a", "b", "c"}
	u := newAnswerer(t, status.Card{Text: "Which?", Source: status.FromHook, Whole: true, Route: status.ByHook, TakesChoices: true, Questions: []status.CardQuestion{
		{Options: options}, {Options: options, Multiple: true}, {Options: options, FreeText: true},
	}})
	u.presses("1")
	u.sees("press t to answer")
	u.presses("t", "1", ",", "2", "enter")
	u.sees("takes only one answer")
	u.presses("ctrl+u", "2", "enter", "1", ",", "3", "enter")
	u.caused()
	u.presses("q", "y", "enter")
	u.caused("answer api e1 [{[2] } {[1 3] } {[] qy}] to Which?")
}

func TestWhatTheSessionIsGrantedIsSaidBeforeItIsChosen(t *testing.T) {
	card := permission("make")
	card.Answers, card.Grants = []string{status.Allow, status.AllowSession, status.Deny}, []status.Fact{{Kind: status.GrantRule, Value: "Bash(make *)"}}
	u := newAnswerer(t, card)
	u.sees("for this session: all that matches Bash(make *)")
	u.presses("+")
	u.caused("answer api e1 allow-session to make")
}

func TestAWrappedLineOfACommandCannotPassForANewOne(t *testing.T) {
	u := newAnswerer(t, permission("echo "+strings.Repeat("x", 112)+"ls\nrm\ty"))
	u.sees("\n  ↪ ls", "\n  rm    y")
}

func TestACardIsShownAndAnsweredUnderTheServicesNameForIt(t *testing.T) {
	card := permission("make")
	card.Episode = "another"
	u := newAnswerer(t, card)
	u.sees("y allow")
	u.presses("y")
	u.caused("answer api another allow to make")
}
