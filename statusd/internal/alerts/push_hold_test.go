package alerts

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/status"
)

func (s *sim) sitDown()   { s.AtDesk, s.Away = true, false; s.publish() }
func (s *sim) leaveDesk() { s.AtDesk, s.Away = false, true; s.publish() }

// atDesk plays a scenario from the desk. The user leaves a minute after it.
func atDesk(play func(*sim)) func(*sim) {
	return func(s *sim) { s.sitDown(); play(s); s.wait(time.Minute); s.leaveDesk() }
}

func TestOnlyAUserKnownToBeAtTheDeskHoldsAPush(t *testing.T) {
	for _, c := range []struct {
		atDesk bool
		push   config.Push
		want   bool
	}{
		{true, config.Push{NtfyURL: "on"}, true},
		{true, config.Push{Pushover: true}, true},
		{false, config.Push{NtfyURL: "on"}, false},
		{true, config.Push{NtfyURL: "on", IgnoreFocus: true}, false},
		{true, config.Push{WebhookURL: "on"}, false},
	} {
		if got := holdsPush(World{AtDesk: c.atDesk, Settings: config.Settings{Push: c.push}}); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestThePhoneWaitsWhileTheUserIsAtTheDesk(t *testing.T) {
	const minute = time.Minute
	held, onLeaving := line(sec, "a", Delay, whyAtDesk), func(at time.Duration) string { return line(at, "a", Announce, whyLeftDesk) }
	reminding := func(s *sim) { s.Settings.Notify.RemindAfter = 30 * sec; s.enter("a", waiting) }
	fade := func(s *sim) { s.edit("a", func(row *status.Session) { row.Light, row.Seen = status.Off, true }) }
	then := func(state status.State, next func(*sim)) func(*sim) {
		return atDesk(func(s *sim) { s.enter("a", state); s.wait(minute); next(s) })
	}
	run(t, Push, map[string]scenario{
		"a request goes when they leave, however late, with reminders off": {
			then(waiting, func(s *sim) { s.wait(day) }), []string{held, onLeaving(day + 2*minute)},
		},
		"also one that they have seen": {then(waiting, func(s *sim) { s.look("a") }), []string{held, onLeaving(2 * minute)}},
		"and only once": {
			then(waiting, func(s *sim) { s.leaveDesk(); s.wait(minute); s.sitDown() }), []string{held, onLeaving(minute)},
		},
		"or when its reminder is due": {atDesk(reminding), []string{held, line(30*sec, "a", Announce, whyReminder)}},
		"a reminder that finds them looking leaves it held": {
			atDesk(func(s *sim) { reminding(s); s.wait(2 * sec); s.looking = "a" }),
			[]string{held, line(30*sec, "a", Skip, whyLooking), onLeaving(62 * sec)},
		},
		"push.after comes first": {
			func(s *sim) {
				s.sitDown()
				s.Settings.Push.After = minute
				s.enter("a", waiting)
				s.wait(sec)
				s.leaveDesk()
			},
			[]string{line(minute, "a", Announce, whyWaited)},
		},
		"and a reminder that was due by then ends the wait": {
			atDesk(func(s *sim) { s.Settings.Push.After = 40 * sec; reminding(s) }), []string{line(40*sec, "a", Announce, whyWaited)},
		},
		"an answered request never goes": {
			then(waiting, func(s *sim) { s.enter("a", working) }), []string{held, line(minute, "a", Skip, whyMovedOn)},
		},
		"nor that of an ended session": {then(waiting, func(s *sim) { s.end("a") }), []string{held, line(minute, "a", Skip, whyLeft)}},
		"an unseen stop goes":          {then(status.Error, func(*sim) {}), []string{held, onLeaving(2 * minute)}},
		"even if it has faded": {
			then(status.Error, fade),
			[]string{held, onLeaving(2 * minute)},
		},
		"a seen one does not": {then(status.Error, func(s *sim) { s.look("a") }), []string{held, line(minute, "a", Skip, whySeen)}},
		"leaving during a mute sends nothing": {
			then(waiting, func(s *sim) { s.MutedUntil = s.clock.Wall.Add(time.Hour) }), []string{held, line(2*minute, "a", Skip, whyMuted)},
		},
		"nor during a snooze": {
			then(waiting, func(s *sim) { s.edit("a", s.snoozed(time.Hour)) }), []string{held, line(2*minute, "a", Skip, whySnoozed)},
		},
		"a snooze that is over by then does not count": {
			then(waiting, func(s *sim) { s.edit("a", s.snoozed(sec)) }), []string{held, onLeaving(2 * minute)},
		},
		"what began in a mute is not made up for": {
			atDesk(func(s *sim) { s.MutedUntil = s.clock.Wall.Add(9 * sec); s.enter("a", waiting) }), []string{line(sec, "a", Skip, whyMuted)},
		},
		"it goes when presence can no longer be known": {
			then(waiting, func(s *sim) { s.AtDesk = false; s.publish() }), []string{held, onLeaving(minute)},
		},
		"switching push off ends the wait": {
			then(waiting, func(s *sim) { s.Settings.Push.Pushover = false; s.publish() }), []string{held, line(minute, "a", Skip, whyNoPush)},
		},
		"push.ignore_focus does not wait": {
			atDesk(func(s *sim) { s.Settings.Push.IgnoreFocus = true; s.enter("a", waiting) }), []string{line(sec, "a", Announce, whyRequest)},
		},
		"a new daemon holds it again": {
			then(waiting, (*sim).restart), []string{line(sec-uptime, "a", Delay, whyAtDesk), onLeaving(minute - uptime)},
		},
		"but does not repeat it to a user who has left": {
			then(waiting, func(s *sim) { s.leaveDesk(); s.restart() }), []string{line(-uptime, "a", Skip, whyAtStart)},
		},
		"a new daemon also holds that of a stop that has faded": {
			then(status.Error, func(s *sim) { fade(s); s.restart() }), []string{line(sec-uptime, "a", Delay, whyAtDesk), onLeaving(minute - uptime)},
		},
		"unless it has gone already": {then(status.Error, func(s *sim) { fade(s); s.leaveDesk(); s.sitDown(); s.restart() }), nil},
		"or the stop was looked at":  {then(status.Error, func(s *sim) { fade(s); s.look("a"); s.restart() }), nil},
		"a remote's request waits for this desk, also after a reconnect": {
			atDesk(func(s *sim) { s.enter("a", waiting, on("box")) }), []string{held, onLeaving(minute)},
		},
		"and so does its faded stop": {
			atDesk(func(s *sim) {
				s.enter("a", status.Error, on("box"))
				s.wait(minute)
				fade(s)
				row := s.rows["a"]
				s.Hosts = []status.Host{{Name: "box", Problem: "timed out"}}
				s.end("a")
				s.Hosts = []status.Host{{Name: "box"}}
				s.edit("a", func(again *status.Session) { *again = row })
			}),
			[]string{held, line(61*sec, "a", Delay, whyAtDesk), onLeaving(2 * minute)},
		},
		"the next request, if it is held, takes the last one's message away": {
			func(s *sim) { s.enter("a", waiting); s.wait(minute); s.sitDown(); s.enter("a", waiting) },
			[]string{line(sec, "a", Announce, whyRequest), line(61*sec, "a", Withdraw, whyAnswered), line(61*sec, "a", Delay, whyAtDesk)},
		},
	})
}

func TestTheWebhookAndTheCommandDoNotWait(t *testing.T) {
	for _, channel := range []Channel{Webhook, Command} {
		run(t, channel, map[string]scenario{"at the desk": {
			atDesk(func(s *sim) { s.Settings.Notify.Command = "cat"; s.enter("a", waiting) }), []string{line(sec, "a", Announce, whyRequest)},
		}})
	}
}

func pushed(s *sim) (sessions []string) {
	for _, entry := range s.log {
		if fields := strings.Fields(entry); fields[2] == string(Announce)+":" {
			sessions = append(sessions, fields[1])
		}
	}
	return sessions
}

func TestOnLeavingRequestsGoFirstAndNoStopIsLostToTheLimit(t *testing.T) {
	s := newSim(Push)
	s.Settings.Push.Pushover = true
	atDesk(func(s *sim) {
		for i := range 2 * rateLimit {
			s.enter(fmt.Sprint(i), status.Error)
		}
		s.enter("request", waiting)
	})(s)
	if got := pushed(s); len(got) != rateLimit || got[0] != "request" {
		t.Errorf("at once: %q", got)
	}
	if s.wait(time.Minute); len(pushed(s)) != len(s.rows) {
		t.Errorf("in the end: %q", pushed(s))
	}
}

func TestOfEndedHeadlessRunsOnlyTheLatestAreHeld(t *testing.T) {
	s := newSim(Push)
	s.Settings.Push.Pushover = true
	atDesk(func(s *sim) {
		for i := range 8 {
			s.enter(fmt.Sprint(i), status.Done, ran(60), func(row *status.Session) { row.Headless = true })
			s.wait(time.Duration(i%2) * time.Minute) // it ends before or after it is held
			s.end(fmt.Sprint(i))
			s.wait(time.Minute)
		}
	})(s)
	if got := slices.Sorted(slices.Values(pushed(s))); strings.Join(got, "") != "34567" {
		t.Errorf("pushed %q", got)
	}
}

func TestNoHistoryAtTheDeskLosesARequestOrKeepsAHold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSim()
		s.Settings.Push.Pushover = true
		s.Settings.Notify.RemindAfter = rapid.SampledFrom([]time.Duration{0, 5 * sec}).Draw(t, "remind")
		onPhone := map[string]string{}
		s.watch = func(rulings []Ruling) {
			for _, v := range rulings {
				if v.Channel == Push && v.Outcome == Announce {
					onPhone[v.Session.ID] = v.Session.Episode
				} else if v.Channel == Push && v.Outcome == Withdraw {
					delete(onPhone, v.Session.ID)
				}
			}
		}
		id := rapid.SampledFrom(strings.Split("abcdefgh", ""))
		t.Repeat(map[string]func(*rapid.T){
			"enter": func(t *rapid.T) {
				s.wait(ms) // so that the episode has a new name
				s.enter(id.Draw(t, "id"), rapid.SampledFrom(append([]status.State{waiting, waiting}, status.States...)).Draw(t, "state"), ran(20))
			},
			"end":   func(t *rapid.T) { s.end(id.Draw(t, "id")) },
			"wait":  func(t *rapid.T) { s.wait(time.Duration(rapid.IntRange(0, 4000).Draw(t, "ms")) * ms) },
			"focus": func(t *rapid.T) { s.looking = id.Draw(t, "id") },
			"sit":   func(*rapid.T) { s.sitDown() },
			"leave": func(*rapid.T) { s.leaveDesk() },
		})
		s.leaveDesk()
		s.wait(time.Hour)
		for id, row := range s.rows {
			if row.State == waiting && onPhone[id] != row.Episode {
				t.Fatalf("%s still waits, and the phone does not say so", id)
			}
		}
		if _, pending := s.Next(); pending || len(s.held) > 0 {
			t.Fatal("something is left at rest")
		}
	})
}

func TestWhatIsOwedOutlivesTheDaemonForAWeek(t *testing.T) {
	dirs := paths.Dirs{State: t.TempDir()}
	recent := owedPush{"stop-1", time.Now().Add(-time.Hour).UTC().Round(0)}
	a := Alerter{daemon: Daemon{Dirs: dirs}}
	a.policy.owed, a.policy.owedChanged = map[string]owedPush{"a": recent, "old": {"stop-2", time.Now().Add(-8 * day)}}, true
	a.saveOwed()
	if got := loadOwed(dirs); !maps.Equal(got, map[string]owedPush{"a": recent}) {
		t.Errorf("got %+v", got)
	}
	a.policy.forgetOwed("a")
	a.policy.forgetOwed("old")
	a.saveOwed()
	if got := loadOwed(dirs); got != nil {
		t.Errorf("got %+v", got)
	}
}
