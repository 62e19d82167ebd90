package focus

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/internal/desktop/window"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// scene drives a Watch on synctest's clock.
type scene struct {
	*Watch
	t       *testing.T
	looking bool
	late    bool
	gone    bool
	checks  int
	marked  []string
}

// mute is a desktop without events; telling has them.
type (
	mute    struct{ window.Manager }
	telling struct {
		mute
		changes chan window.FocusChange
	}
)

func (d telling) Watch(ctx context.Context, changed func(window.FocusChange)) error {
	for {
		select {
		case change := <-d.changes:
			changed(change)
		case <-ctx.Done():
			return nil
		}
	}
}

func newScene(t *testing.T, d window.Manager) *scene {
	s := &scene{t: t}
	s.Watch = NewWatch(func(sessions ...status.Session) { s.marked = append(s.marked, sessions[0].ID) }, func() bool { return s.gone }, nil)
	s.desktop = func() (window.Manager, error) { return d, nil }
	s.check = func(_ context.Context, sessions ...status.Session) Looks {
		if s.checks++; s.looking {
			return Looks{Looked: sessions}
		}
		return Looks{windowed: true, late: s.late}
	}
	t.Cleanup(s.Close)
	return s
}

// pass lets time go by, and returns the number of checks in it.
func (s *scene) pass(d time.Duration) int {
	s.checks = 0
	for end := time.After(d); ; {
		select {
		case cue := <-s.Cues():
			s.Heed(cue)
		case <-s.Due():
			s.Run(s.t.Context())
		case <-end:
			return s.checks
		}
	}
}

func (s *scene) want(d time.Duration, checks int) {
	s.t.Helper()
	if got := s.pass(d); got != checks {
		s.t.Errorf("%d checks in %v, want %d", got, d, checks)
	}
}

func session(state status.State) status.Session {
	return status.Session{ID: "a", State: state, Light: state.Light(), Episode: "1", Since: time.Now(), Process: proc.ID{PID: 7}}
}

func TestADoneSessionCostsOneCheckUntilTheFocusMoves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := telling{changes: make(chan window.FocusChange)}
		s := newScene(t, d)
		s.Apply([]status.Change{{After: session(status.Done)}})
		s.want(time.Hour, 1)
		s.looking = true
		d.changes <- window.FocusMoved
		s.want(settle-time.Millisecond, 0)
		s.want(time.Hour, 1)
		if !slices.Equal(s.marked, []string{"a"}) || s.stopDesktop != nil {
			t.Errorf("marked %v; the desktop is still watched: %v", s.marked, s.stopDesktop != nil)
		}
	})
}

func TestNothingIsLookedAtUntilTheUserIsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, mute{})
		s.looking, s.gone = true, true
		s.Apply([]status.Change{{After: session(status.Done)}})
		s.want(time.Hour, 0)
		s.gone = false
		s.Resume()
		s.want(time.Second, 1)
		if !slices.Equal(s.marked, []string{"a"}) {
			t.Errorf("marked %v", s.marked)
		}
	})
}

func TestOnlyUnseenStopsAndRequestsAreChecked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, mute{})
		working, looked := session(status.Thinking), session(status.AwaitingInput)
		working.Episode, looked.LookedAt = "", looked.Since
		s.Apply([]status.Change{{After: working}, {After: looked}})
		s.want(time.Hour, 0)
		s.Apply([]status.Change{{Before: looked, After: session(status.AwaitingInput)}})
		s.want(10*pollGap, 10)
		s.Apply([]status.Change{{Before: looked}})
		s.want(time.Hour, 0)
	})
}

func TestPollingEndsWhenAStopFadesFromTheLight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, mute{})
		faded := session(status.Done)
		faded.Light = status.Off
		s.Apply([]status.Change{{After: faded}})
		s.want(time.Hour, 1)
	})
}

func TestACheckThatRanOutOfTimeIsRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, telling{})
		s.late = true
		s.Apply([]status.Change{{After: session(status.Done)}})
		s.want(time.Second, 1)
		s.late = false
		s.want(time.Hour, 1)
	})
}

func TestEndlessRedrawingIsCheckedLessAndLess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newScene(t, telling{})
		s.Apply([]status.Change{{After: session(status.Done)}})
		checks := 0
		for range 600 {
			s.cue(redrawn)
			checks += s.pass(100 * time.Millisecond)
		}
		if checks < 7 || checks > 11 {
			t.Errorf("%d checks in a minute", checks)
		}
		s.cue(moved)
		s.want(shortestGap+time.Millisecond, 1)
	})
}
