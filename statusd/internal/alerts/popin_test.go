package alerts

import (
	"testing"

	"agentlight/internal/status"
)

func TestWhenThePopInAppears(t *testing.T) {
	run(t, PopIn, map[string]scenario{
		"at once for each change of light, but not for work that an answer resumes": {
			func(s *sim) {
				s.enter("a", working)
				s.enter("a", waiting)
				s.enter("a", working)
				s.enter("a", status.Done)
			},
			[]string{
				line(0, "a", Announce, whyLight), line(0, "a", Announce, whyOpened), line(0, "a", Announce, whyOpened),
			},
		},
		"not for heartbeats, tools or going idle": {
			func(s *sim) {
				s.enter("a", status.Idle)
				s.enter("a", working)
				for _, state := range []status.State{working, status.Executing, working, status.Idle} {
					s.wait(sec)
					s.enter("a", state)
				}
				s.end("a")
			},
			[]string{line(0, "a", Announce, whyLight)},
		},
		"for a second request, but not a second source": {
			func(s *sim) {
				s.enter("a", waiting)
				s.wait(sec)
				s.enter("a", waiting, from(status.FromScreen))
				s.wait(sec)
				s.enter("a", waiting)
			},
			[]string{line(0, "a", Announce, whyOpened), line(2*sec, "a", Announce, whyOpened)},
		},
		"popin.on attention": {
			func(s *sim) { s.Settings.Popin.On = "attention"; s.enter("a", working); s.enter("a", status.Error) },
			[]string{line(0, "a", Skip, whyAttention), line(0, "a", Announce, whyOpened)},
		},
		"popin.on never": {
			func(s *sim) { s.Settings.Popin.On = "never"; s.enter("a", waiting) },
			[]string{line(0, "a", Skip, whyNever)},
		},
		"not without a tray": {func(s *sim) { s.HasPopIn = false; s.enter("a", waiting) }, nil},
		"not for the focused pane": {
			func(s *sim) { s.looking = "a"; s.enter("a", waiting) },
			[]string{line(0, "a", Skip, whyLooking)},
		},
		"a slow terminal holds it up only briefly for someone who was elsewhere": {
			func(s *sim) { s.enter("a", working); s.hung = true; s.enter("a", waiting) },
			[]string{line(0, "a", Announce, whyLight), line(hurriedWait, "a", Announce, whyOpened)},
		},
		"but not once they have been there since": {
			func(s *sim) { s.enter("a", waiting); s.look("a"); s.hung = true; s.enter("a", waiting, named("next")) },
			[]string{line(0, "a", Announce, whyOpened), line(popInWait, "a", Announce, whyOpened)},
		},
		"and for longer if the pane had the focus": {
			func(s *sim) { s.looking = "a"; s.enter("a", working); s.hung = true; s.enter("a", waiting) },
			[]string{line(0, "a", Skip, whyLooking), line(popInWait, "a", Announce, whyOpened)},
		},
		"a late answer does not bring it twice": {
			func(s *sim) {
				s.hung = true
				s.enter("a", working)
				s.wait(sec)
				s.take(s.Answer(s.clock, s.asked[0], false))
			},
			[]string{line(popInWait, "a", Announce, whyLight)},
		},
		"not once the session has gone idle": {
			func(s *sim) { s.hung = true; s.enter("a", working); s.enter("a", status.Idle) },
			[]string{line(0, "a", Skip, whyMovedOn)},
		},
	})
}
