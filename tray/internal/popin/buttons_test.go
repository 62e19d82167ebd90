package popin

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/internal/status"
	"agentlight/tray/internal/overlay"
)

// newRequestStage has the list open under the pointer, with the first session's card.
func newRequestStage(card status.Card, edits ...func(*Scene)) *stage {
	s := newStage(append([]func(*Scene){func(s *Scene) {
		s.Snapshot.Sessions[0].Episode = "e1"
		withCards(s, card)
	}}, edits...)...)
	s.point(overlay.Move, 28)
	return s
}

func (s *stage) send(events ...overlay.Event) {
	for _, event := range events {
		s.events <- event
		synctest.Wait()
	}
}

func (s *stage) update(edit func(*Scene)) {
	s.scene.Snapshot.Sessions = slices.Clone(s.scene.Snapshot.Sessions)
	edit(&s.scene)
	s.scenes <- s.scene
	synctest.Wait()
}

// spot returns a click on the first control that fits.
func (s *stage) spot(fits func(control) bool) overlay.Event {
	box := s.player.list.targets[slices.IndexFunc(s.player.list.targets, func(t target) bool { return fits(t.control) })].box
	return overlay.Event{Kind: overlay.Click, X: margin + box.X + box.W/2, Y: gap + box.Y + box.H/2}
}

func (s *stage) button(answer string) overlay.Event {
	return s.spot(func(c control) bool { return c.answer == answer })
}

func (s *stage) clickAfter(wait time.Duration, click overlay.Event) {
	s.pass(wait)
	s.send(click)
}

func (s *stage) offers(t *testing.T, want string) {
	t.Helper()
	var offered []string
	for _, target := range s.player.list.targets {
		if target.kind == giveAnswer {
			offered = append(offered, target.answer)
		}
	}
	if got := strings.Join(offered, " "); got != want {
		t.Errorf("it offers %q, want %q", got, want)
	}
}

// sent ends the showing, and checks the answers that it reported, each as "session episode answer digest".
func (s *stage) sent(t *testing.T, want ...string) {
	t.Helper()
	close(s.scenes)
	if err := <-s.ended; err != nil {
		t.Error(err)
	}
	var got []string
	for line := range strings.Lines(s.reports.String()) {
		var r report
		if _ = json.Unmarshal([]byte(line), &r); r.Action != nil {
			choices, _ := json.Marshal(r.Action.Choices)
			words := strings.Join([]string{r.Action.Session, r.Action.Episode, r.Action.Answer + string(choices), r.Action.Digest}, " ")
			got = append(got, strings.Replace(words, "null", "", 1))
		} else if r.Clicked != "" {
			got = append(got, "jump "+r.Clicked)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("it sent %q, want %q", got, want)
	}
}

func TestAButtonTakesOneClickOnceItHasStoodStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newRequestStage(command("make"))
		for range 5 {
			s.clickAfter(steadyFor-time.Millisecond, s.button(status.Allow))
		}
		s.sent(t)

		s = newRequestStage(command("make"))
		allow := s.button(status.Allow)
		s.clickAfter(steadyFor, allow)
		s.clickAfter(time.Second, allow)
		s.update(func(s *Scene) { s.Cards = nil })
		s.clickAfter(100*time.Millisecond, allow) // nor is it a jump
		s.sent(t, "first e1 allow make")

		s = newRequestStage(command("make"))
		s.clickAfter(3*time.Second, s.button(status.Deny)) // the ages were drawn anew meanwhile
		s.sent(t, "first e1 deny make")
	})
}

func TestAnotherRequestInTheSamePlaceStartsTheTimeAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newRequestStage(command("make"))
		s.pass(time.Minute)
		s.update(func(s *Scene) { withCards(s, command("rm x")) })
		s.clickAfter(steadyFor-time.Millisecond, s.button(status.Allow))
		s.sent(t)
	})
}

func TestAllowComesOnceEveryLineHasBeenInView(t *testing.T) {
	part, long := command("make"), command("ls"+strings.Repeat(" ", 3*longestRun)+"; rm x\n"+strings.Repeat("line\n", 60)+"end")
	part.Whole = false
	synctest.Test(t, func(t *testing.T) {
		s := newRequestStage(part)
		s.offers(t, "deny")
		s.update(func(s *Scene) { withCards(s, long) })
		s.send(overlay.Event{Kind: overlay.Scroll, Lines: 1000}) // it cannot leap to the end
		s.offers(t, "deny")
		for s.player.open.below() > 0 {
			s.offers(t, "deny")
			s.send(s.spot(func(c control) bool { return c.kind == scrollDown }))
		}
		s.send(overlay.Event{Kind: overlay.Scroll, Lines: -3})
		s.offers(t, "allow deny")
		s.sent(t)
	})
}

func TestQuestionsAreSentOnlyOnceEachHasAnAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newRequestStage(questions())
		pick := func(question, option int) {
			s.send(s.spot(func(c control) bool { return c.question == question && c.option == option }))
		}
		pick(0, 1)
		pick(0, 2)
		s.offers(t, "")
		for _, option := range []int{3, 2, 1, 2} {
			pick(1, option)
		}
		s.clickAfter(steadyFor, s.button(status.Choose))
		s.clickAfter(steadyFor, s.spot(func(c control) bool { return c.kind == answerThere }))
		s.sent(t, `first e1 choose[{"options":[2]},{"options":[1,3]}] Which database?`, "jump first")
	})
}

func twoRequests(s *Scene) {
	s.Snapshot.Sessions[1].State, s.Snapshot.Sessions[1].Light = status.AwaitingInput, status.Waiting
	withCards(s, command("make"), command("make test"))
}

func TestOneCardIsOpenAndItStartsWithTheOneThatThePillAnnounced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newRequestStage(status.Card{}, twoRequests)
		s.clickAfter(steadyFor, s.button(status.Allow))
		s.update(func(s *Scene) { s.Outcome = Outcome{1, "second", status.Allow} })
		if s.offers(t, ""); s.player.rows[1].Outcome != "outcome.allow" {
			t.Errorf("the row is %+v", s.player.rows[1])
		}
		s.clickAfter(outcomeFor+steadyFor, s.spot(func(c control) bool { return c.kind == openIt && c.session == "first" }))
		s.clickAfter(steadyFor, s.button(status.Deny))
		s.sent(t, "second  allow make test", "first e1 deny make")
	})
}

func keys(pressed ...overlay.Key) (events []overlay.Event) {
	for _, key := range pressed {
		events = append(events, overlay.Event{Kind: overlay.KeyPress, Key: key})
	}
	return events
}

func TestTheKeyboardNeverRestsOnAllow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(twoRequests, func(s *Scene) { s.List, s.Keyboard = true, true })
		s.pass(20 * time.Second) // it stays for as long as it has the keyboard
		if !s.hasKeyboard || s.player.focus != (control{kind: jumpTo, session: "first"}) {
			t.Errorf("the focus starts on %+v", s.player.focus)
		}
		s.send(keys(overlay.KeyTab, overlay.KeyDown, overlay.KeyEnter)...)
		s.update(func(s *Scene) {
			s.Outcome = Outcome{1, "first", status.Allow}
			withCards(s, command("rm x"))
		})
		s.send(keys(overlay.KeyEnter)...) // a doubled one
		s.pass(5 * time.Second)
		if s.offers(t, "allow deny"); s.player.focus.kind != jumpTo {
			t.Errorf("the focus is on %+v", s.player.focus)
		}
		s.send(keys(overlay.KeyEscape)...)
		s.sent(t, "first  allow make")
	})
}

func TestAPillThatFollowsTheListHasNoKeyboard(t *testing.T) {
	for name, end := range map[string]overlay.Event{"Esc": keys(overlay.KeyEscape)[0], "another window": {Kind: overlay.KeyboardLost}} {
		synctest.Test(t, func(t *testing.T) {
			s := newStage(twoRequests, func(s *Scene) { s.List, s.Keyboard, s.Popin.Motion = true, true, true })
			s.pass(time.Second)
			s.send(end)
			s.update(func(s *Scene) { s.List, s.Keyboard, s.Cue = false, false, 2 })
			if s.hasKeyboard {
				t.Errorf("it keeps the keyboard after %s", name)
			}
			s.sent(t)
		})
	}
}

func TestALockedScreenKeepsTheKeyboard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(twoRequests)
		s.locked = true
		if s.update(func(s *Scene) { s.List, s.Keyboard, s.Cue = true, true, 2 }); s.hasKeyboard {
			t.Error("it took the keyboard")
		}
		s.sent(t)
	})
}

func TestAListThatNobodyAskedForTakesNoKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newRequestStage(command("make"), func(s *Scene) { s.List = true })
		s.pass(time.Second)
		if s.send(keys(overlay.KeyTab, overlay.KeyTab, overlay.KeyTab, overlay.KeyEnter)...); s.hasKeyboard {
			t.Error("it took the keyboard")
		}
		s.sent(t)
	})
}

func TestARowThatIsPushedUnderThePointerTakesNoClickAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newRequestStage(command("make"))
		onCard := s.button(status.Deny)
		s.send(overlay.Event{Kind: overlay.Move, X: onCard.X, Y: onCard.Y})
		s.update(func(s *Scene) { s.Cards = nil })
		if s.send(overlay.Event{Kind: overlay.Click, X: 100, Y: 102}); s.player.list.height < onCard.Y-gap {
			t.Error("the list has shrunk away from the pointer")
		}
		s.sent(t)
	})
}
