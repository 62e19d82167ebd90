package popin

import (
	"bytes"
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/tray/internal/overlay"
)

// stage is a player on a window that only keeps its frames, under a fake clock.
type stage struct {
	player      *player
	hasKeyboard bool
	locked      bool
	scene       Scene
	scenes      chan Scene
	events      chan overlay.Event
	frames      chan overlay.Frame
	reports     bytes.Buffer
	ended       chan error
	// handover orders what a test has read of the player before what a timer then makes the player write.
	handover atomic.Bool
}

func (s *stage) pass(span time.Duration) {
	s.handover.Store(true)
	time.Sleep(span)
}

func (s *stage) Screen() overlay.Screen {
	s.handover.Load()
	return overlay.Screen{Scale: 1, Width: 1280, Height: 768}
}

func (s *stage) Events() <-chan overlay.Event { return s.events }

func (s *stage) Show(f overlay.Frame) error {
	s.frames <- f
	return nil
}

func (s *stage) TakeKeyboard() error {
	s.hasKeyboard = true
	return nil
}

func (s *stage) ReleaseKeyboard() { s.hasKeyboard = false }

func session(id string, state status.State) status.Session {
	return status.Session{ID: id, Agent: "claude", Name: id, State: state, Light: state.Light(), Since: time.Now()}
}

func newStage(edits ...func(*Scene)) *stage {
	s := &stage{scenes: make(chan Scene), events: make(chan overlay.Event), frames: make(chan overlay.Frame, 1000), ended: make(chan error, 1)}
	sessions := []status.Session{session("first", status.AwaitingInput), session("second", status.Done)}
	s.scene = Scene{
		Light: config.Defaults().Light, Popin: config.Popin{On: "all", Hold: 7 * time.Second}, Cue: 1,
		Snapshot: status.NewSnapshot(sessions, status.Counts{Waiting: 1, Done: 1}), Subjects: sessions[1:],
	}
	for _, edit := range edits {
		edit(&s.scene)
	}
	s.player = &player{window: s, reports: json.NewEncoder(&s.reports), screenLocked: func() bool { return s.locked }}
	go func() { s.ended <- s.player.run(s.scenes) }()
	s.scenes <- s.scene
	synctest.Wait()
	return s
}

func (s *stage) point(kind overlay.Kind, y float64) {
	s.events <- overlay.Event{Kind: kind, X: 100, Y: y}
	synctest.Wait()
}

func (s *stage) end(t *testing.T, after time.Duration, reports string) {
	t.Helper()
	start := time.Now()
	if err := <-s.ended; err != nil || time.Since(start) != after {
		t.Errorf("it ended after %v with %v, want after %v", time.Since(start), err, after)
	}
	if got := strings.Join(strings.Fields(s.reports.String()), " "); got != reports {
		t.Errorf("it reported %s, want %s", got, reports)
	}
}

func TestAStillPillIsDrawnOnceAndEndsWithItsHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage()
		if s.end(t, 7*time.Second, `{"Cue":1}`); len(s.frames) != 1 {
			t.Errorf("%d frames", len(s.frames))
		}
	})
}

func TestNewsWithoutACueDoesNotHoldItLonger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage()
		time.Sleep(5 * time.Second)
		s.scenes <- s.scene
		s.end(t, 2*time.Second, `{"Cue":1}`)
	})
}

func TestThePillGoesWhenItsNewsIsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage()
		s.scene.Subjects = nil
		s.scenes <- s.scene
		s.end(t, 0, `{"Cue":1}`)
	})
}

func TestAClickNamesTheRowOrAtTheHeadTheRequest(t *testing.T) {
	for y, want := range map[float64]string{70: "first", 102: "second", 28: "first"} {
		synctest.Test(t, func(t *testing.T) {
			s := newStage()
			s.point(overlay.Move, 28)
			time.Sleep(10 * time.Second)
			s.point(overlay.Click, y)
			s.end(t, 0, `{"Cue":1} {"Clicked":"`+want+`"}`)
		})
	}
}

func TestAClickThatThePillGotInTheWayOfJumpsNowhere(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage()
		s.point(overlay.Click, 28)
		s.end(t, 7*time.Second, `{"Cue":1}`)
	})
}

func TestWithNoRequestTheHeadNamesThePillsSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage(func(s *Scene) { s.Snapshot.Sessions[0] = session("first", status.Error) })
		s.point(overlay.Move, 28)
		s.point(overlay.Click, 28)
		s.end(t, 0, `{"Cue":1} {"Clicked":"second"}`)
	})
}

func TestRowsStayWhereTheyAreUnderThePointer(t *testing.T) {
	for y, want := range map[float64]string{102: "second", 134: "new"} {
		synctest.Test(t, func(t *testing.T) {
			s := newStage()
			s.point(overlay.Move, 28)
			s.scene.Snapshot = snapshotOf(session("new", status.AwaitingInput), session("other", status.Error), session("second", status.Thinking))
			s.scenes <- s.scene
			s.point(overlay.Click, y)
			s.end(t, 0, `{"Cue":1} {"Clicked":"`+want+`"}`)
		})
	}
}

func TestARightClickDismissesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStage()
		s.point(overlay.RightClick, 28)
		s.end(t, 0, `{"Cue":1} {"Dismissed":true}`)
	})
}

func TestAnOfferIsAcceptedOnlyByAPointerThatCameToIt(t *testing.T) {
	offer := func(s *Scene) { s.Subjects, s.Offer = nil, "Install?" }
	synctest.Test(t, func(t *testing.T) {
		s := newStage(offer)
		s.point(overlay.Click, 28)
		s.end(t, offerHold, `{"Cue":1}`)

		s = newStage(offer)
		s.point(overlay.Move, 28)
		s.point(overlay.Click, 28)
		s.end(t, 0, `{"Cue":1} {"Accepted":true}`)
	})
}
