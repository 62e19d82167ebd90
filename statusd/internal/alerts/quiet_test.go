package alerts

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentlight/internal/status"
)

const day = 24 * time.Hour

// everywhere plays a scenario with all three channels on, and returns their reasons.
func everywhere(play func(*sim)) (reasons []string) {
	s := newSim(PopIn, Desktop, Push)
	s.Settings.Push.Pushover = true
	play(s)
	s.wait(s.Settings.Popin.Hold)
	s.take(s.PillLeft(s.clock, s.pill.serial, PillTimedOut))
	s.wait(time.Hour)
	for _, entry := range s.log {
		_, why, _ := strings.Cut(entry, ": ")
		reasons = append(reasons, why)
	}
	return reasons
}

func TestWhatSilencesEveryChannel(t *testing.T) {
	thrice := func(why string) []string { return []string{why, why, why} }
	told := []string{whyOpened, whyOnPill, whyRequest, whyPillLeft}
	muted := func(d time.Duration) func(*sim) {
		return func(s *sim) { s.MutedUntil = s.clock.Wall.Add(d); s.enter("a", waiting) }
	}
	connect := func(s *sim, problem string) {
		s.Hosts = []status.Host{{Name: "box", Problem: problem, Since: s.clock.Wall}}
	}
	for name, c := range map[string]scenario{
		"a mute, whose end replays nothing": {muted(time.Minute), thrice(whyMuted)},
		"a mute of 30 days":                 {muted(30 * day), thrice(whyMuted)},
		"not a mute that has ended":         {muted(0), told},
		"not a corrupt mute":                {muted(31 * day), told},
		"a snooze":                          {func(s *sim) { s.enter("a", waiting, s.snoozed(day)) }, thrice(whySnoozed)},
		"not a corrupt snooze":              {func(s *sim) { s.enter("a", waiting, s.snoozed(9999*day)) }, told},
		"a quiet folder": {
			func(s *sim) {
				s.Home, s.Settings.Notify.QuietProjects = "/home/dev", "~/scratch*"
				s.enter("a", waiting, func(row *status.Session) { row.Cwd = "/home/dev/scratch/x" })
			},
			thrice(whyQuiet),
		},
		"a restart": {
			func(s *sim) { s.enter("a", waiting); s.enter("b", working); s.restart() }, thrice(whyAtStart),
		},
		"a row that a restarted service hears of late": {
			func(s *sim) { s.enter("a", waiting); s.Policy, s.log = Policy{}, nil; s.look("a") }, thrice(whyAtStart),
		},
		"a screen that a new daemon reads for the first time": {
			func(s *sim) { s.restart(); s.wait(sec); s.enter("a", waiting, from(status.FromScreen)) }, thrice(whyAtStart),
		},
		"not a hook just after the start": {func(s *sim) { s.restart(); s.enter("a", waiting) }, told},
		"an old row that was only hidden": {func(s *sim) { s.enter("a", waiting, older(time.Minute)) }, thrice(whyStale)},
		"what happened while the daemon was stopped": {
			func(s *sim) { s.enter("a", status.Idle); s.enter("a", waiting, older(time.Hour)) }, thrice(whyStale),
		},
		"a host that reconnects": {
			func(s *sim) {
				connect(s, "lost")
				s.publish()
				s.wait(time.Minute)
				connect(s, "")
				s.enter("a", waiting, on("box"))
			},
			thrice(whyReconnect),
		},
		"a host whose loss was never seen": {
			func(s *sim) {
				connect(s, "")
				s.publish()
				s.wait(sec)
				connect(s, "")
				s.enter("a", waiting, on("box"))
			},
			thrice(whyReconnect),
		},
		"not a connected host, whatever its clock says": {
			func(s *sim) {
				connect(s, "")
				s.publish()
				s.enter("a", waiting, on("box"), older(time.Hour))
			},
			told,
		},
		"a suspend that stops the monotonic clock": {
			func(s *sim) { s.enter("a", waiting); s.clock.Wall = s.clock.Wall.Add(8 * time.Hour) },
			[]string{whyOpened, whyOnPill, whySuspend, whyPillLeft},
		},
		"a suspend that does not": {
			func(s *sim) {
				s.enter("a", waiting)
				s.clock = Clock{s.clock.Wall.Add(time.Hour), s.clock.Up + time.Hour}
			},
			[]string{whyOpened, whyOnPill, whySuspend, whyPillLeft},
		},
		"not a suspend before the request": {
			func(s *sim) { s.clock.Wall = s.clock.Wall.Add(8 * time.Hour); s.enter("a", waiting) }, told,
		},
		"not a clock that is set back": {
			func(s *sim) { s.enter("a", waiting); s.clock.Wall = s.clock.Wall.Add(-365 * day) }, told,
		},
	} {
		if got := everywhere(c.play); !slices.Equal(got, c.want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
		}
	}
}

func TestNoHistoryBreaksTheLimitsOrSpinsOrLeaks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSim(Desktop)
		s.Settings.Push.Pushover = true
		id := rapid.SampledFrom(strings.Split("abcdefgh", ""))
		var times []time.Duration
		t.Repeat(map[string]func(*rapid.T){
			"enter": func(t *rapid.T) {
				source := rapid.SampledFrom([]status.Source{status.FromHook, status.FromScreen}).Draw(t, "source")
				s.enter(id.Draw(t, "id"), rapid.SampledFrom(status.States).Draw(t, "state"), ran(20), from(source))
			},
			"end":  func(t *rapid.T) { s.end(id.Draw(t, "id")) },
			"wait": func(t *rapid.T) { s.wait(time.Duration(rapid.IntRange(0, 3000).Draw(t, "ms")) * ms) },
			"hang": func(*rapid.T) { s.hung = !s.hung },
			"jump": func(t *rapid.T) {
				s.clock.Wall = s.clock.Wall.Add(time.Duration(rapid.IntRange(-48, 48).Draw(t, "hours")) * time.Hour)
			},
			"": func(t *rapid.T) {
				if due, pending := s.Next(); pending && due <= s.clock.Up {
					t.Fatal("the next timer is already due, which would spin")
				}
			},
		})
		for _, entry := range s.log {
			if fields := strings.Fields(entry); fields[2] == string(Announce)+":" {
				at, _ := time.ParseDuration(fields[0])
				if times = append(times, at); len(times) > rateLimit && at-times[len(times)-1-rateLimit] < rateWindow {
					t.Fatalf("six alerts within ten seconds: %q", s.log)
				}
			}
		}
		for id := range s.rows {
			s.end(id)
		}
		if len(s.tracks)+s.queue.Len() > 0 {
			t.Fatalf("%d tracks and %d alerts outlive their sessions", len(s.tracks), s.queue.Len())
		}
	})
}

func BenchmarkOneEvent(b *testing.B) {
	for _, sessions := range []int{10, 10000} {
		b.Run(fmt.Sprint(sessions, "-sessions"), func(b *testing.B) {
			s := newSim()
			ids := make([]string, sessions)
			for i := range ids {
				ids[i] = fmt.Sprint("s", i)
				s.enter(ids[i], working)
			}
			for i := 0; b.Loop(); i++ {
				s.enter(ids[i%sessions], []status.State{waiting, working}[i/sessions%2])
				s.wait(2 * ms)
			}
		})
	}
}
