package popin

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/internal/status"
	"agentlight/tray/internal/overlay"
)

func answerable(text string) status.Card {
	d := asking(text)
	d.Route, d.Answers = status.ByHook, []string{status.Allow, status.Deny}
	return d
}

// Where the buttons of a first row with one line of text are.
const allowX, denyX, buttonY = 470, 540, 141

const allowed = `{"Answered":{"verb":"answer","session":"first","episode":"e1","digest":"make","answer":"allow"}}`

func newRequestStage() *stage {
	s := newStage(func(s *Scene) {
		s.Snapshot.Sessions[0].Episode = "e1"
		detailed(s, answerable("make"))
	})
	s.point(overlay.Move, 28)
	return s
}

func (s *stage) clickAfter(wait time.Duration, x float64) {
	time.Sleep(wait)
	s.events <- overlay.Event{Kind: overlay.Click, X: x, Y: buttonY}
	synctest.Wait()
}

func (s *stage) answered(t *testing.T, want string) {
	t.Helper()
	s.point(overlay.Leave, 0)
	s.end(t, Grace, strings.TrimSpace(`{"Cue":1} `+want))
}

func TestAButtonTakesOneClickOnceItHasStoodStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newRequestStage()
		for range 5 {
			s.clickAfter(steadyFor-time.Millisecond, allowX)
		}
		s.answered(t, "")

		s = newRequestStage()
		s.clickAfter(steadyFor, allowX)
		s.clickAfter(100*time.Millisecond, allowX)
		s.scene.Cards = nil
		s.scenes <- s.scene
		s.clickAfter(100*time.Millisecond, allowX) // nor is it a jump
		s.answered(t, allowed)

		s = newRequestStage()
		s.clickAfter(3*time.Second, denyX) // the ages were drawn anew meanwhile
		s.answered(t, strings.Replace(allowed, "allow", "deny", 1))
	})
}

func TestAnotherRequestInTheSamePlaceStartsTheTimeAgain(t *testing.T) {
	for episode, text := range map[string]string{"e2": "make", "e1": "rm x"} {
		synctest.Test(t, func(t *testing.T) {
			s := newRequestStage()
			time.Sleep(time.Minute)
			s.scene.Snapshot.Sessions = slices.Clone(s.scene.Snapshot.Sessions)
			s.scene.Snapshot.Sessions[0].Episode = episode
			detailed(&s.scene, answerable(text))
			s.scenes <- s.scene
			s.clickAfter(steadyFor-time.Millisecond, allowX)
			s.answered(t, "")
		})
	}
}

func TestAllowIsOfferedOnlyForAWholeRequestInView(t *testing.T) {
	part := answerable("make")
	part.Whole = false
	for name, c := range map[string]struct {
		detail status.Card
		height float64
		want   string
	}{
		"short":         {answerable("make"), 768, "allow deny"},
		"long":          {answerable(numberedLines(cardLines + 1)), 768, "deny"},
		"a low screen":  {answerable(numberedLines(cardLines)), 280, "deny"},
		"no room":       {answerable("make"), 170, ""},
		"only a part":   {part, 768, "deny"},
		"with no route": {asking("make"), 768, ""},
	} {
		r, scene := renderer(t, "en", 1), Scene{Snapshot: snapshotOf(everyState().Sessions[0])}
		r.Height = c.height
		detailed(&scene, c.detail)
		list := r.List(scene.Snapshot, scene.holdRows(nil), Sheet{}, now)
		var offered []string
		for _, b := range list.buttons {
			offered = append(offered, b.Answer)
		}
		if got := strings.Join(offered, " "); got != c.want || float64(r.Frame(list, Sheet{}, 1, "").Height) > c.height {
			t.Errorf("%s: it offers %q on a list of %v points", name, got, list.height)
		}
	}
}

func numberedLines(count int) string { return strings.Repeat("line\n", count-1) + "end" }
