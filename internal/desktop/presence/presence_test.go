package presence

import (
	"context"
	"testing"
	"time"
)

func TestASystemWithoutEventsIsAskedWhenTheAnswerCanChange(t *testing.T) {
	for _, c := range []struct {
		idle, awayAfter, again time.Duration
		away                   bool
	}{
		{0, 2 * time.Minute, disturbPoll, false},
		{110 * time.Second, 2 * time.Minute, 10 * time.Second, false},
		{2 * time.Minute, 2 * time.Minute, presencePoll, true},
		{time.Hour, 0, disturbPoll, false},
	} {
		if p, again := byIdleTime(State{}, c.idle, c.awayAfter); p.Away != c.away || again != c.again {
			t.Errorf("%+v: got %+v, and again after %v", c, p, again)
		}
	}
}

func TestOnlyRecentInputShowsThatTheUserIsAtTheDesk(t *testing.T) {
	for _, c := range []struct {
		told            State
		idle, awayAfter time.Duration
		want            bool
	}{
		{State{AtDesk: true}, time.Second, time.Minute, true},
		{State{AtDesk: true}, time.Minute, time.Minute, false},
		{State{AtDesk: true, Away: true}, time.Second, time.Minute, false},
		{State{AtDesk: true}, time.Second, 0, false},
		{State{}, 0, time.Minute, false},
	} {
		if p, _ := byIdleTime(c.told, c.idle, c.awayAfter); p.AtDesk != c.want {
			t.Errorf("%+v: got %+v", c, p)
		}
	}
}

func TestAYesOutlivesOneLateAnswerButNotTwo(t *testing.T) {
	late, cancel := context.WithCancel(t.Context())
	cancel()
	var s sign
	for i, step := range []struct {
		ctx       context.Context
		yes, want bool
	}{
		{late, true, false}, {t.Context(), true, true}, {late, false, true}, {late, false, false},
		{t.Context(), true, true}, {t.Context(), false, false},
	} {
		s.note(step.ctx, step.yes)
		if got := s.holds(); got != step.want {
			t.Errorf("step %d: %v", i, got)
		}
	}
}
