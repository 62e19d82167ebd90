package alerts

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"agentlight/internal/status"
)

const (
	ms  = time.Millisecond
	sec = time.Second

	waiting = status.AwaitingInput
	working = status.Thinking
)

type scenario struct {
	play func(*sim)
	want []string
}

func run(t *testing.T, channel Channel, scenarios map[string]scenario) {
	for name, c := range scenarios {
		t.Run(name, func(t *testing.T) {
			s := newSim(channel)
			if channel.isPush() {
				s.Settings.Push.Pushover, s.Settings.Push.WebhookURL = true, "http://127.0.0.1/"
			}
			c.play(s)
			s.wait(48 * time.Hour)
			if diff := cmp.Diff(c.want, s.log); diff != "" {
				t.Error(diff)
			}
			if _, pending := s.Next(); pending {
				t.Error("a timer is left at rest")
			}
		})
	}
}

// Desktop and push share these rules, and so the same scenarios.
var timing = map[string]scenario{
	"a request is announced after a second, and withdrawn once answered": {
		func(s *sim) { s.enter("a", waiting); s.wait(9 * sec); s.enter("a", working) },
		[]string{line(sec, "a", Announce, whyRequest), line(9*sec, "a", Withdraw, whyAnswered)},
	},
	"a request that ends within the second is not": {
		func(s *sim) { s.enter("a", waiting); s.wait(999 * ms); s.enter("a", working) },
		[]string{line(999*ms, "a", Skip, whyMovedOn)},
	},
	"a long turn is announced after five quiet seconds": {
		func(s *sim) { s.enter("a", status.Done, ran(15)) },
		[]string{line(5*sec, "a", Announce, whyFinished)},
	},
	"a short turn is not": {
		func(s *sim) { s.enter("a", status.Done, ran(14)) },
		[]string{line(5*sec, "a", Skip, whyShortRun)},
	},
	"nor is one of unknown length": {
		func(s *sim) { s.enter("a", status.Done) },
		[]string{line(5*sec, "a", Skip, whyShortRun)},
	},
	"nor one that goes on within the five seconds": {
		func(s *sim) { s.enter("a", status.Done, ran(60)); s.wait(4 * sec); s.enter("a", working) },
		[]string{line(4*sec, "a", Skip, whyMovedOn)},
	},
	"nor one that was seen": {
		func(s *sim) { s.enter("a", status.Done, ran(60)); s.wait(sec); s.look("a") },
		[]string{line(5*sec, "a", Skip, whySeen)},
	},
	"an interrupt is no completion": {
		func(s *sim) { s.enter("a", working); s.wait(time.Minute); s.enter("a", status.Idle) }, nil,
	},
	"notify.done off spares completions only": {
		func(s *sim) {
			s.Settings.Notify.Done = false
			s.enter("a", status.Done, ran(60))
			s.enter("b", status.Error)
		},
		[]string{line(sec, "b", Announce, whyStopped), line(5*sec, "a", Skip, whyDoneOff)},
	},
	"a stop followed by idle reminders is one alert": {
		func(s *sim) {
			s.enter("a", status.Done, ran(60))
			for range 20 {
				s.wait(time.Minute)
				s.edit("a", func(row *status.Session) { row.Why += "." })
			}
		},
		[]string{line(5*sec, "a", Announce, whyFinished)},
	},
	"a limit that comes back under its name is announced once": {
		func(s *sim) {
			s.enter("a", status.Limited, named("5h"))
			s.wait(20 * sec)
			s.enter("a", working)
			s.enter("a", status.Limited, named("5h"))
		},
		[]string{line(sec, "a", Announce, whyStopped), line(20*sec, "a", Withdraw, whyAnswered)},
	},
	"a request that blinked before it was told is still told": {
		func(s *sim) {
			s.enter("a", waiting, named("1"))
			s.enter("a", working)
			s.enter("a", waiting, named("1"))
		},
		[]string{line(0, "a", Skip, whyMovedOn), line(sec, "a", Announce, whyRequest)},
	},
	"three sources of one request are one alert": {
		func(s *sim) {
			s.enter("a", waiting, from(status.FromSide))
			s.wait(500 * ms)
			s.enter("a", waiting)
			s.wait(30 * sec)
			s.enter("a", waiting, from(status.FromScreen))
		},
		[]string{line(sec, "a", Announce, whyRequest)},
	},
	"a new name from the same source is a new request": {
		func(s *sim) { s.enter("a", waiting); s.wait(20 * sec); s.enter("a", waiting) },
		[]string{line(sec, "a", Announce, whyRequest), line(21*sec, "a", Announce, whyRequest)},
	},
	"a session gets one alert in ten seconds, which stays up while it waits": {
		func(s *sim) {
			s.enter("a", waiting)
			s.wait(9 * sec)
			s.enter("a", waiting)
			s.wait(9 * sec)
			s.enter("a", working)
		},
		[]string{line(sec, "a", Announce, whyRequest), line(10*sec, "a", Delay, whyPerSession), line(11*sec, "a", Announce, whyRequest), line(18*sec, "a", Withdraw, whyAnswered)},
	},
	"an error that turns out to be a limit is one alert": {
		func(s *sim) {
			s.enter("a", status.Error, named("1"))
			s.wait(20 * sec)
			s.enter("a", status.Limited, named("1"))
		},
		[]string{line(sec, "a", Announce, whyStopped)},
	},
	"all sessions get five in ten seconds, and a further request waits its turn": {
		func(s *sim) {
			for _, id := range []string{"a", "b", "c", "d", "e", "f"} {
				s.enter(id, waiting)
				s.wait(sec)
			}
			s.wait(4 * sec)
			s.enter("g", waiting)
		},
		[]string{
			line(1*sec, "a", Announce, whyRequest), line(2*sec, "b", Announce, whyRequest), line(3*sec, "c", Announce, whyRequest),
			line(4*sec, "d", Announce, whyRequest), line(5*sec, "e", Announce, whyRequest), line(6*sec, "f", Delay, whyOverall),
			line(11*sec, "f", Announce, whyRequest), line(11*sec, "g", Delay, whyOverall), line(12*sec, "g", Announce, whyRequest),
		},
	},
	"the focused pane is spared": {
		func(s *sim) { s.looking = "a"; s.enter("a", waiting); s.wait(sec); s.enter("b", waiting) },
		[]string{line(sec, "a", Skip, whyLooking), line(2*sec, "b", Announce, whyRequest)},
	},
	"leaving the pane within the second is not": {
		func(s *sim) { s.looking = "a"; s.enter("a", waiting); s.look("a"); s.wait(500 * ms); s.looking = "" },
		[]string{line(sec, "a", Announce, whyRequest)},
	},
	"with no word on the focus, it notifies": {
		func(s *sim) { s.hung = true; s.enter("a", waiting) },
		[]string{line(sec+LongestWait, "a", Announce, whyRequest)},
	},
	"a session that ends takes its alert along": {
		func(s *sim) { s.enter("a", waiting); s.wait(2 * sec); s.end("a") },
		[]string{line(sec, "a", Announce, whyRequest), line(2*sec, "a", Withdraw, whyLeft)},
	},
	"a headless run is announced although it has exited": {
		func(s *sim) {
			s.enter("a", status.Done, ran(60), func(row *status.Session) { row.Headless = true })
			s.end("a")
		},
		[]string{line(5*sec, "a", Announce, whyFinished)},
	},
	"a notification of an unknown kind is no alert": {
		func(s *sim) { s.enter("a", working, func(row *status.Session) { row.NoticedAt = s.clock.Wall }) }, nil,
	},
}

func TestWhenToNotify(t *testing.T) { run(t, Desktop, timing) }

func TestPushFollowsTheSamePolicy(t *testing.T) { run(t, Push, timing); run(t, Webhook, timing) }

func TestDesktopSwitchesAndLooks(t *testing.T) {
	run(t, Desktop, map[string]scenario{
		"notify.enabled off": {
			func(s *sim) { s.Settings.Notify.Enabled = false; s.enter("a", waiting) },
			[]string{line(sec, "a", Skip, whyOff)},
		},
		"a look withdraws": {
			func(s *sim) { s.enter("a", waiting); s.wait(3 * sec); s.look("a"); s.enter("a", working) },
			[]string{line(sec, "a", Announce, whyRequest), line(3*sec, "a", Withdraw, whySeen)},
		},
		"a snooze withdraws": {
			func(s *sim) { s.enter("a", waiting); s.wait(3 * sec); s.edit("a", s.snoozed(time.Hour)) },
			[]string{line(sec, "a", Announce, whyRequest), line(3*sec, "a", Withdraw, whySnoozed)},
		},
	})
}

func (s *sim) snoozed(d time.Duration) edit {
	return func(row *status.Session) { row.SnoozedUntil = s.clock.Wall.Add(d) }
}

func TestTwentyRequestsThatTheAgentApprovesItselfRaiseNoAlert(t *testing.T) {
	s := newSim(Desktop, Push)
	s.Settings.Push.Pushover = true
	var want []string
	for range 20 {
		s.enter("a", waiting)
		s.wait(300 * ms)
		s.enter("a", status.Executing)
		skipped := line(s.clock.Up-uptime, "a", Skip, whyMovedOn)
		want = append(want, skipped, skipped)
		s.wait(100 * ms)
	}
	s.wait(time.Hour)
	if diff := cmp.Diff(want, s.log); diff != "" {
		t.Error(diff)
	}
}

func TestPushAfter(t *testing.T) {
	late := func(play func(*sim)) func(*sim) {
		return func(s *sim) { s.Settings.Push.After = 15 * time.Minute; play(s) }
	}
	off := func(s *sim) { s.Settings.Push.Pushover, s.Settings.Push.WebhookURL = false, "" }
	scenarios := map[string]scenario{
		"a request that waits so long is pushed": {
			late(func(s *sim) { s.enter("a", waiting) }),
			[]string{line(15*time.Minute, "a", Announce, whyWaited)},
		},
		"one that is answered first is not": {
			late(func(s *sim) { s.enter("a", waiting); s.wait(14 * time.Minute); s.enter("a", working) }),
			[]string{line(14*time.Minute, "a", Skip, whyMovedOn)},
		},
		"a stop that only aged out is still unseen": {
			late(func(s *sim) {
				s.enter("a", status.Error)
				s.wait(10 * time.Minute)
				s.edit("a", func(row *status.Session) { row.Light, row.Seen = status.Off, true })
			}),
			[]string{line(15*time.Minute, "a", Announce, whyWaited)},
		},
		"push.ignore_focus is for a terminal that was left focused": {
			late(func(s *sim) { s.Settings.Push.IgnoreFocus, s.looking = true, "a"; s.enter("a", waiting) }),
			[]string{line(15*time.Minute, "a", Announce, whyWaited)},
		},
		"switching push off stops what was waiting": {
			late(func(s *sim) { s.enter("a", waiting); off(s); s.publish() }),
			[]string{line(15*time.Minute, "a", Skip, whyNoPush)},
		},
		"push is off by default": {
			func(s *sim) { off(s); s.enter("a", waiting) }, nil,
		},
		"notify.enabled is for the desktop only": {
			func(s *sim) { s.Settings.Notify.Enabled = false; s.enter("a", waiting) },
			[]string{line(sec, "a", Announce, whyRequest)},
		},
	}
	run(t, Push, scenarios)
	run(t, Webhook, scenarios)
}
