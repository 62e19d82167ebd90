package popin

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"agentlight/internal/status"
)

// TestMain lets the test binary play the child.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "broken-child":
		fmt.Fprintln(os.Stderr, "agentlight: no window today")
		os.Exit(1)
	case "hasty-child":
		// It clicks on the subject of its first scene, and leaves just as the next one arrives.
		var scene Scene
		in := json.NewDecoder(os.Stdin)
		if in.Decode(&scene) == nil {
			_ = json.NewEncoder(os.Stdout).Encode(report{Cue: scene.Cue, Clicked: scene.Subjects[0].ID})
			_ = in.Decode(&scene)
		}
	default:
		m.Run()
	}
}

func TestAFailingChildIsReportedEachTimeWithItsReason(t *testing.T) {
	failures := make(chan string)
	r := Controller{Args: []string{"broken-child"}, Failed: func(s Scene, err error) { failures <- s.Subjects[0].ID + ": " + err.Error() }}
	for _, id := range []string{"a", "b"} {
		r.Cue(t.Context(), func(s *Scene) { s.Subjects = []status.Session{session(id, status.Done)} }, nil)
		if got := <-failures; !strings.HasPrefix(got, id+": no window today") {
			t.Errorf("got %q", got)
		}
	}
}

func TestACueThatMeetsALeavingChildGetsANewOne(t *testing.T) {
	heard := make(chan string)
	r := Controller{
		Args:    []string{"hasty-child"},
		Clicked: func(s status.Session) { heard <- s.ID },
		Failed:  func(_ Scene, err error) { heard <- err.Error() },
	}
	for _, id := range []string{"a", "b"} {
		r.Cue(t.Context(), func(s *Scene) { s.Subjects = []status.Session{session(id, status.Done)} }, nil)
		if got := <-heard; got != id {
			t.Fatalf("got %q, want %q", got, id)
		}
	}
}

func TestAPillDoesNotReplaceAListThatIsOnItsWay(t *testing.T) {
	r := Controller{changed: make(chan struct{}, 1)} // as with a child that has yet to read
	pill := func(s *Scene) { s.Subjects = []status.Session{session("a", status.AwaitingInput)} }
	r.Cue(t.Context(), func(s *Scene) { s.List, s.Keyboard = true, true }, nil)
	if r.Cue(t.Context(), pill, nil); !r.Scene().List || !r.Scene().Keyboard {
		t.Error("the hotkey was lost")
	}
	r.played = r.Scene().Cue
	if r.Cue(t.Context(), pill, nil); r.Scene().List || r.Scene().Keyboard {
		t.Error("a later pill asks for the list or the keyboard")
	}
}

func TestAnUpdateStartsNoChild(t *testing.T) {
	var r Controller
	if r.Update(func(s *Scene) { s.Language = "de" }); r.changed != nil || r.Scene().Language != "de" {
		t.Errorf("a child is supervised, or the scene is %+v", r.Scene())
	}
}
