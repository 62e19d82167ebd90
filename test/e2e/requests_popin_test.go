//go:build e2e

package e2e

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentlight/internal/config"
	"agentlight/internal/draw"
	"agentlight/internal/status"
	"agentlight/test/rig"
	"agentlight/test/rig/model"
)

var yesGround, denyGround = config.HueColour("yellow"), draw.Mix(draw.Panel, draw.Text, 0.2)

// button returns a point in the lowest button of a colour, which is zero if there is none.
func (s *popInScreen) button(name string, ground color.NRGBA) image.Point {
	const narrowest, height = 36, 28 // wider than a lamp, and taller than a rule
	screen := s.Screenshot(name)
	is := func(x, y int) bool { return color.NRGBAModel.Convert(screen.At(x, y)) == ground }
	for y := 760; y > 80; y-- {
		for x, run := 640, 0; x < 1000; x++ {
			if run++; !is(x, y) {
				run = 0
			} else if run >= narrowest && is(x, y-height+5) {
				return image.Pt(x-narrowest/2, y-height/2)
			}
		}
	}
	return image.Point{}
}

// awaitButton does something again and again, until a button has come and has stood still for long enough to be pressed.
func (s *popInScreen) awaitButton(name string, ground color.NRGBA, meanwhile func()) (at image.Point) {
	s.t.Helper()
	s.w.Until("the list offers "+name, func() bool {
		before := at
		if at = s.button("", ground); at == (image.Point{}) {
			meanwhile()
		}
		return at != image.Point{} && at == before
	})
	s.w.Holds("the button stands still", rig.Hold, func() bool { return s.button(name, ground) == at })
	return at
}

// hand is one way of working the list.
type hand struct {
	open, scroll, leave func()
	press               func(at image.Point)
}

func (s *popInScreen) byPointer() hand {
	return hand{
		open:   func() { s.hover(s.await("pill", popInPill)) },
		scroll: func() { s.Xdotool("click", "--repeat", "3", "--delay", "20", "5") },
		press:  func(at image.Point) { s.point(at, "click", "1") },
		leave:  func() { s.point(image.Pt(200, 600)) },
	}
}

func (s *popInScreen) byKeyboard(open func()) hand {
	return hand{
		open:   func() { open(); s.awaitFocus() },
		scroll: func() { s.Xdotool("key", "Next") },
		press: func(at image.Point) {
			for ring := s.awaitFocus(); !at.In(ring); {
				ring = s.moveFocus(ring, "Tab")
			}
			s.Xdotool("key", "Return")
		},
		leave: func() { s.Xdotool("key", "Escape") },
	}
}

// errand is a real agent in a plain xterm, which gets its one prompt as an argument and is never touched.
type errand struct {
	*popInScreen
	agent string
	turn  *model.Turn
}

// decide has the model make a call, and opens the list on its card. Once work has pressed a button, the model must have heard of it.
func (e errand) decide(h hand, call, words string, work func()) {
	e.t.Helper()
	asked := e.w.Model().Asked()
	e.turn.Call(call)
	awaitRequest(e.w, words, idRoutes[e.agent])
	h.open()
	work()
	e.w.Until("the agent goes on after "+words, func() bool { return e.w.Model().Asked().After(asked) })
	h.leave()
	e.awaitGone()
}

func (e errand) allowsALongEdit(h hand) {
	call, content := longEdit(e.w, e.agent)
	e.decide(h, call, "MARKER line 40", func() {
		e.awaitButton("unread edit", denyGround, func() {})
		if at := e.button("", yesGround); at != (image.Point{}) {
			e.t.Errorf("Allow is offered at %v before the end of the edit was in view", at)
		}
		h.press(e.awaitButton("edit", yesGround, h.scroll))
	})
	if got := e.w.ReadFile("api/notes.txt"); got != content {
		e.t.Fatalf("the edit wrote %q", got)
	}
	if err := os.Remove(filepath.Join(e.w.Project, "notes.txt")); err != nil {
		e.t.Fatal(err)
	}
}

// approvesAPlan is for Claude Code. Codex's plan is no request, and opencode has none.
func (e errand) approvesAPlan(h hand) {
	asked, approvals := e.w.Model().Asked(), strings.Count(e.w.Model().Heard(), "approved your plan")
	e.turn.Call(model.Calling("EnterPlanMode", object{}))
	e.w.Until("it plans", func() bool { return e.w.Model().Asked().After(asked) })
	e.w.WriteFile(planFile.FindString(e.w.Model().Heard()), "# Plan\n1. Paint the **shed**\n")
	e.decide(h, model.Calling("ExitPlanMode", object{}), "Paint the shed", func() { h.press(e.awaitButton("plan", yesGround, func() {})) })
	if strings.Count(e.w.Model().Heard(), "approved your plan") <= approvals {
		e.t.Fatal("the model has not heard of the approval")
	}
}

// answersTwoQuestions picks options by their number, and wants the model to hear the patterns.
func (e errand) answersTwoQuestions(h hand, first int, second []int, heard ...string) {
	// An option takes two rows of the card. The first question has two of them, a row for other answers and a blank one.
	option := func(question, number int) image.Point {
		const firstRow, rowHeight = 137, 19
		return image.Pt(500, firstRow+rowHeight*(7*question+2*number-1))
	}
	e.decide(h, twoQuestions(e.agent), "Which parts?", func() {
		e.w.Until("the card is open", func() bool { return e.box("").Dy() > 380 })
		h.press(option(0, first))
		for _, number := range second {
			h.press(option(1, number))
		}
		h.press(e.awaitButton("questions", yesGround, func() {}))
	})
	for _, pattern := range heard {
		awaitHeard(e.w, pattern)
	}
}

func startErrand(t *testing.T, agent string, start func(*rig.World, ...rig.Without) *rig.Desktop) errand {
	rig.Need(t, agent)
	w := rig.New(t)
	w.Run("agentlight", "install", agent)
	if agent == "codex" { // its review of the hooks needs a screen that can be read
		w.Tmux("kill-pane", "-t", w.Agent(agent, rig.Launch{}).ID)
	}
	e := errand{newPopInScreen(t, w, start(w)), agent, model.NewTurn()}
	t.Cleanup(e.turn.End)
	for key, value := range map[string]string{"popin.hold": "10m", "popin.on": "requests", "notify.enabled": "false", config.HotkeyKey: "ctrl+alt+a"} {
		w.Set(key, value)
	}
	e.tray = w.Start("agentlight", "tray")
	w.Tray().Click("Answer requests")
	awaitAnswering(w)
	w.Until("the hook is rewritten", func() bool {
		return agent != "claude" || strings.Contains(w.ReadFile(".claude/settings.json"), "86400")
	})

	args := map[string][]string{
		"codex":    {"--sandbox", "read-only"}, // only then does an edit ask
		"opencode": {"--prompt"},
	}[agent]
	command := w.AgentCommand(agent, rig.Launch{Args: append(args, e.turn.Prompt)})
	if agent == "codex" { // or it asks questions only in Plan mode, which takes typing
		w.Run("codex", "features", "enable", "default_mode_request_user_input")
	}
	jumpWindow(w, "xterm", append([]string{"-geometry", "100x20+660+500", "-e"}, command...)...)
	e.point(image.Pt(200, 600), "click", "1") // the user turns to other work
	awaitHeard(w, e.turn.Prompt)
	return e
}

func TestThePopInDecidesForAgentsInPlainXterms(t *testing.T) {
	t.Parallel()
	for desktop, start := range map[string]func(*rig.World, ...rig.Without) *rig.Desktop{"x11": (*rig.World).X11, "sway": (*rig.World).Sway} {
		for agent := range idRoutes {
			t.Run(desktop+"/"+agent, func(t *testing.T) {
				t.Parallel()
				e := startErrand(t, agent, start)
				pointer, keyboard := e.byPointer(), e.byKeyboard(e.pressHotkey)
				if desktop == "sway" {
					keyboard = e.byKeyboard(e.show)
				}
				for _, h := range []hand{pointer, keyboard} {
					if agent == "claude" {
						e.approvesAPlan(h)
					}
					e.allowsALongEdit(h)
				}
				// Each pattern is of an answer: in a question, the label is followed by its description.
				switch agent {
				case "codex": // no question of its takes several choices
					e.answersTwoQuestions(pointer, 2, []int{3}, `db\W+answers\W+SQLite`, `parts\W+answers\W+Search`)
					e.answersTwoQuestions(keyboard, 1, []int{2}, `db\W+answers\W+Postgres`, `parts\W+answers\W+Cache`)
				default:
					e.answersTwoQuestions(pointer, 2, []int{1, 3}, `database\W+SQLite`, `parts\W+Auth\W+Search`)
					e.answersTwoQuestions(keyboard, 1, []int{2, 3}, `database\W+Postgres`, `parts\W+Cache\W+Search`)
				}

				call, _ := longEdit(e.w, agent)
				e.turn.Call(call)
				e.turn.End()
				awaitRequest(e.w, "MARKER line 40", idRoutes[agent])
				pointer.open()
				pointer.press(e.awaitButton("deny", denyGround, func() {}))
				if e.w.Reaches(agent, status.Done, status.Idle); made(e.w, "notes.txt") {
					t.Error("a denied edit was made")
				}
				e.typeWhile("stillhere", pointer.leave)
			})
		}
	}
}
