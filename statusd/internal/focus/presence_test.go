package focus

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/internal/desktop/presence"
	"agentlight/statusd/internal/resolve"
)

// polled is a system that tells nothing by itself.
type polled struct {
	away  bool
	asked int
}

func (s *polled) Ask(context.Context) (presence.State, time.Duration) {
	s.asked++
	return presence.State{Away: s.away}, time.Second
}

func TestPresenceIsPolledAndPublishedOnlyWhileSomethingIsOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		system := &polled{away: true}
		var published resolve.Presence
		p := NewPresence(t.Context(), func(now resolve.Presence) { published = now })
		p.newSensor = func(context.Context, time.Duration, func()) sensor { return system }
		check := func(open bool, questions int) {
			t.Helper()
			p.Need(Needs{AwayAfter: time.Minute, Open: open}, false)
			system.asked = 0
			for end := time.After(10*time.Second + time.Millisecond); end != nil; {
				select {
				case <-p.Due():
					p.Heed()
				case <-end:
					end = nil
				}
			}
			if system.asked != questions || published.Away != open || !p.Last().Away {
				t.Errorf("open is %v: asked %d times, published %+v", open, system.asked, published)
			}
		}
		check(false, 0)
		check(true, 10)
		check(false, 0)
	})
}

func TestLeavingAgainFadesOnlyWhatHadItsWholeTime(t *testing.T) {
	minute := func(n int) time.Time { return time.Unix(int64(60*n), 0) }
	var p resolve.Presence
	for _, step := range []struct {
		at   int
		want resolve.Presence
	}{
		{20, resolve.Presence{Away: true, FadedBefore: minute(10)}},
		{50, resolve.Presence{Back: minute(50), FadedBefore: minute(10)}},
		{55, resolve.Presence{Away: true, Back: minute(50), FadedBefore: minute(10)}},
		{60, resolve.Presence{Back: minute(60), FadedBefore: minute(10)}},
		{75, resolve.Presence{Away: true, Back: minute(60), FadedBefore: minute(65)}},
	} {
		p = advance(p, presence.State{Away: step.want.Away}, 10*time.Minute, minute(step.at))
		if p != step.want {
			t.Errorf("at minute %d: %+v, want %+v", step.at, p, step.want)
		}
	}
}
