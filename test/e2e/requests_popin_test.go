//go:build e2e

package e2e

import (
	"image"
	"image/color"
	"strings"
	"testing"

	"agentlight/internal/config"
	"agentlight/internal/draw"
	"agentlight/internal/status"
	"agentlight/test/rig"
)

// lastButton returns a point in the rightmost button of a colour, which is zero if there is none.
func (s *popInScreen) lastButton(name string, ground color.NRGBA) (at image.Point) {
	const narrowest = 36 // wider than a lamp
	screen := s.Screenshot(name)
	for y := 32; y < 500 && at == (image.Point{}); y++ {
		for x, run := 300, 0; x < 980; x++ {
			if run++; color.NRGBAModel.Convert(screen.At(x, y)) != ground {
				run = 0
			} else if run >= narrowest {
				at = image.Pt(x-narrowest/2, y+12)
			}
		}
	}
	return at
}

// press opens the list as a hand does, and clicks a button once that has stood still.
func (s *popInScreen) press(name string, ground color.NRGBA) {
	s.t.Helper()
	s.hover(s.await("pill", popInPill))
	var at image.Point
	s.w.Until("the list offers "+name, func() bool {
		before := at
		at = s.lastButton("", ground)
		return at != image.Point{} && at == before
	})
	s.point(at)
	s.w.Holds("the button stands still", rig.Hold, func() bool { return s.lastButton(name, ground) == at })
	s.Xdotool("click", "1")
}

func TestAllowAndDenyInThePopInReachAnAgentInAPlainXterm(t *testing.T) {
	t.Parallel()
	allow, deny := config.HueColour("yellow"), draw.Mix(draw.Panel, draw.Text, 0.2)
	for name, route := range directRoutes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig.Need(t, name, "xterm")
			w := rig.New(t)
			w.Run("agentlight", "install", name)
			if name == "codex" { // its review of the hooks needs a screen that can be read
				w.Tmux("kill-pane", "-t", w.Agent(name, rig.Launch{}).ID)
			}
			s := &popInScreen{Desktop: w.X11(), t: t, w: w}
			w.Set("popin.hold", "10m")
			w.Set("popin.on", "requests")
			s.tray = w.Start("agentlight", "tray")
			w.Tray().Click("Answer requests")
			awaitAnswering(w)
			w.Until("the hook is rewritten", func() bool { return name != "claude" || strings.Contains(w.ReadFile(".claude/settings.json"), "86400") })

			// Each run takes its prompt as an argument, so nothing has to be typed blind.
			ask := func(prompt, words, button string, ground color.NRGBA) {
				t.Helper()
				command := w.AgentCommand(name, rig.Launch{Args: []string{prompt}})
				xterm := jumpWindow(w, "xterm", append([]string{"-geometry", "100x20+20+480", "-e"}, command...)...)
				elsewhere := jumpWindow(w, "xterm", "-geometry", "40x10+900+480")
				awaitRequest(w, words, route)
				s.press(button, ground)
				w.Reaches(name, status.Done, status.Idle)
				if active := jumpActive(w); active != elsewhere.PID {
					t.Errorf("the click moved the focus to process %d", active)
				}
				s.point(image.Pt(1200, 400))
				s.awaitGone()
				xterm.Stop()
				elsewhere.Stop()
				w.Reaches(name, rig.Gone)
			}
			ask("RUN touch denied", "touch denied", "deny", deny)
			ask("RUN touch allowed", "touch allowed", "allow", allow)
			if made(w, "denied") || !made(w, "allowed") {
				t.Errorf("the project holds %s", w.Run("ls", w.Project))
			}
			if name == "claude" {
				ask("ASK", "2. Spaces", "option", allow)
				if transcripts := w.Run("sh", "-c", "cat ~/.claude/projects/*/*.jsonl"); !strings.Contains(transcripts, `"Tabs or spaces?":"Spaces"`) {
					t.Errorf("the answer is not in %s", transcripts)
				}
			}
		})
	}
}
