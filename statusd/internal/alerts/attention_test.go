package alerts

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"agentlight/internal/status"
)

// desk is a sim with a pop-in, and a record of what interrupts.
type desk struct {
	*sim
	met      []string
	pill     []status.Session
	notified map[string]bool // the notifications on screen
}

func newDesk() *desk {
	d := &desk{sim: newSim(), notified: map[string]bool{}}
	d.HasPopIn, d.Settings.Popin.On = true, "attention"
	note := func(words ...any) { d.met = append(d.met, fmt.Sprint(d.clock.Up-uptime, " ", fmt.Sprint(words...))) }
	d.watch = func(rulings []Ruling) {
		for _, v := range rulings {
			if v.Channel == Desktop && (v.Outcome == Announce || v.Outcome == Withdraw) {
				d.notified[v.Session.ID] = v.Outcome == Announce
			}
			if v.Channel != PopIn && v.Outcome == Announce {
				note(v.Channel, " ", v.Session.ID)
			}
		}
		if sessions, _, changed := d.Pill(); changed {
			if len(sessions) > 0 && ids(sessions) != ids(d.pill) {
				note("pill ", ids(sessions))
			}
			d.pill = sessions
		}
	}
	return d
}

func ids(sessions []status.Session) (all string) {
	for _, s := range sessions {
		all += s.ID
	}
	return all
}

func (d *desk) pillLeaves(after time.Duration, how PillEnd) {
	d.wait(after)
	d.take(d.PillLeft(d.clock, d.Policy.pill.serial, how))
}

func (d *desk) set(field *bool, to bool) {
	*field = to
	d.publish()
}

func TestWhatInterruptsTheUser(t *testing.T) {
	long := ran(60)
	for name, c := range map[string]struct {
		play func(*desk)
		want string
	}{
		"a request that is answered from the pill gets no notification": {
			func(d *desk) { d.enter("a", waiting); d.wait(5 * sec); d.enter("a", working) }, "0s pill a",
		},
		"one that outlasts the pill does, however long that stays": {
			func(d *desk) { d.enter("a", waiting); d.pillLeaves(30*sec, PillTimedOut) }, "0s pill a, 31s notify a",
		},
		"unless it was seen": {
			func(d *desk) { d.enter("a", waiting); d.wait(sec); d.look("a"); d.pillLeaves(sec, PillTimedOut) }, "0s pill a",
		},
		"or dismissed":                         {func(d *desk) { d.enter("a", waiting); d.pillLeaves(sec, PillDismissed) }, "0s pill a"},
		"a pop-in that hangs loses no request": {func(d *desk) { d.enter("a", waiting) }, "0s pill a, 1m8s notify a"},
		"a pill that leaves on time is followed a second later": {
			func(d *desk) { d.enter("a", waiting); d.pillLeaves(d.Settings.Popin.Hold, PillTimedOut) }, "0s pill a, 8s notify a",
		},
		"the end of an older pill does not end a newer": {
			func(d *desk) {
				d.enter("a", waiting)
				d.enter("b", waiting)
				d.take(d.PillLeft(d.clock, 1, PillDismissed))
				d.look("a")
				d.pillLeaves(7*sec, PillTimedOut)
			},
			"0s pill a, 0s pill ab, 0s pill b, 8s notify b",
		},
		"notifications stand in for a pop-in that fails": {
			func(d *desk) { d.enter("a", status.Done); d.pillLeaves(0, PillFailed) }, "0s pill a, 5s notify a",
		},
		"finishes within one hold are one pill, and no notification": {
			func(d *desk) { d.enter("a", status.Done, long); d.wait(sec); d.enter("b", status.Done, long) }, "0s pill a, 1s pill ab",
		},
		"a request takes the pill from a stop": {
			func(d *desk) { d.enter("a", status.Done); d.enter("b", waiting); d.end("b") }, "0s pill a, 0s pill b",
		},
		"no stop takes it from a request, even after its pill": {
			func(d *desk) {
				d.enter("a", waiting)
				d.enter("b", status.Done)
				d.pillLeaves(7*sec, PillDismissed)
				d.enter("c", status.Done, long)
			},
			"0s pill a, 12s notify c",
		},
		"a snoozed request keeps nothing from the pill": {
			func(d *desk) { d.enter("a", waiting, d.snoozed(time.Hour)); d.enter("b", status.Done) }, "0s pill b",
		},
		"work does not take it from a stop": {
			func(d *desk) { d.Settings.Popin.On = "all"; d.enter("a", status.Done); d.enter("b", working) }, "0s pill a",
		},
		"popin.on requests": {
			func(d *desk) {
				d.Settings.Popin.On = "requests"
				d.enter("a", status.Done, long)
				d.enter("b", waiting)
				d.end("b")
			},
			"0s pill b, 5s notify a",
		},
		"push and the command do not wait for the pill": {
			func(d *desk) {
				d.Settings.Push.Pushover, d.Settings.Notify.Command = true, "cat"
				d.enter("a", waiting)
				d.pillLeaves(7*sec, PillDismissed)
			},
			"0s pill a, 1s push a, 1s command a",
		},
		"a request reminds once, by one means": {
			func(d *desk) {
				d.Settings.Notify.RemindAfter, d.Settings.Push.Pushover = 5*time.Minute, true
				d.enter("a", waiting)
				d.pillLeaves(7*sec, PillTimedOut)
			},
			"0s pill a, 1s push a, 8s notify a, 5m0s notify a, 5m0s push a",
		},
		"an unsure request does not remind": {
			func(d *desk) {
				d.Settings.Notify.RemindAfter, d.Settings.Notify.Enabled = 5*time.Minute, false
				d.enter("a", waiting)
				d.wait(time.Minute)
				d.edit("a", func(row *status.Session) { row.Unsure = true })
			},
			"0s pill a",
		},
		"by the pill if notifications are off": {
			func(d *desk) {
				d.Settings.Notify.RemindAfter, d.Settings.Notify.Enabled = 5*time.Minute, false
				d.enter("a", waiting)
			},
			"0s pill a, 5m0s pill a",
		},
		"a request that was there at the start reminds too": {
			func(d *desk) {
				d.Settings.Notify.RemindAfter = 5 * time.Minute
				d.enter("a", waiting, older(time.Hour))
			},
			"5m0s notify a",
		},
		"an answered request and a stop do not remind": {
			func(d *desk) {
				d.Settings.Notify.RemindAfter = time.Minute
				d.enter("a", waiting)
				d.wait(sec)
				d.enter("a", status.Error)
			},
			"0s pill a, 1s pill a",
		},
		"away, the focus counts for nothing and no pill is waited for": {
			func(d *desk) { d.Away, d.looking, d.Settings.Push.Pushover = true, "a", true; d.enter("a", waiting) },
			"1s notify a, 1s push a",
		},
		"a request in the focused pane is told once the user proves to be away": {
			func(d *desk) { d.looking = "a"; d.enter("a", waiting); d.wait(time.Minute); d.set(&d.Away, true) }, "1m1s notify a",
		},
		"on return, one pill sums up what is unseen": {
			func(d *desk) {
				d.Away = true
				d.enter("a", status.Done)
				d.enter("b", status.Error)
				d.enter("c", working)
				d.enter("d", status.Done, func(row *status.Session) { row.Light = status.Off })
				d.wait(sec)
				d.enter("e", waiting)
				d.wait(10 * time.Minute)
				d.set(&d.Away, false)
				d.pillLeaves(7*sec, PillTimedOut)
			},
			"1s notify b, 2s notify e, 10m1s pill eba, 10m9s notify e",
		},
		"over a full screen only requests get a pill": {
			func(d *desk) { d.FullScreen = true; d.enter("a", status.Done); d.enter("b", waiting); d.end("b") }, "0s pill b",
		},
		"do-not-disturb keeps open requests for its end, and lets push through": {
			func(d *desk) {
				d.DoNotDisturb, d.Settings.Push.Pushover = true, true
				d.enter("a", waiting)
				d.enter("b", waiting)
				d.enter("c", status.Done)
				d.end("b")
				d.wait(time.Hour)
				d.set(&d.DoNotDisturb, false)
				d.pillLeaves(7*sec, PillTimedOut)
			},
			"1s push a, 1h0m0s pill a, 1h0m8s notify a",
		},
	} {
		d := newDesk()
		c.play(d)
		d.wait(48 * time.Hour)
		if diff := cmp.Diff(strings.Split(c.want, ", "), d.met); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
		if _, pending := d.Next(); pending {
			t.Errorf("%s: a timer is left at rest", name)
		}
	}
}

func TestNoHistoryLosesARequestOrShowsOneTwice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDesk()
		d.Settings.Popin.On = rapid.SampledFrom([]string{"all", "attention", "requests", "never"}).Draw(t, "on")
		d.Settings.Notify.RemindAfter = rapid.SampledFrom([]time.Duration{0, 5 * sec}).Draw(t, "remind")
		id := rapid.SampledFrom(strings.Split("abcdefgh", ""))
		t.Repeat(map[string]func(*rapid.T){
			"enter": func(t *rapid.T) {
				d.wait(ms) // so that the episode has a new name
				d.enter(id.Draw(t, "id"), rapid.SampledFrom(append([]status.State{waiting, waiting}, status.States...)).Draw(t, "state"), ran(20))
			},
			"end":  func(t *rapid.T) { d.end(id.Draw(t, "id")) },
			"wait": func(t *rapid.T) { d.wait(time.Duration(rapid.IntRange(0, 4000).Draw(t, "ms")) * ms) },
			"leave": func(t *rapid.T) {
				d.pillLeaves(0, rapid.SampledFrom([]PillEnd{PillTimedOut, PillFailed}).Draw(t, "how"))
			},
			"user": func(t *rapid.T) {
				field := rapid.SampledFrom([]*bool{&d.Away, &d.DoNotDisturb, &d.FullScreen, &d.hung}).Draw(t, "field")
				d.set(field, !*field)
			},
			"": func(t *rapid.T) {
				for _, s := range d.pill {
					if d.notified[s.ID] {
						t.Fatalf("%s has a pill and a notification: %q", s.ID, d.met)
					}
				}
			},
		})
		d.set(&d.DoNotDisturb, false)
		d.wait(time.Hour)
		for id, row := range d.rows {
			if row.State == waiting && !d.notified[id] {
				t.Fatalf("%s still waits, and nothing says so: %q", id, d.met)
			}
		}
	})
}

func TestMoreRequestsThanAnyLimitAllArrive(t *testing.T) {
	d := newDesk()
	d.Settings.Push.Pushover = true
	for i := range 2 * maxOnPill {
		d.enter(fmt.Sprint(i), waiting)
	}
	d.wait(time.Hour)
	for id := range d.rows {
		if !d.notified[id] || !slices.ContainsFunc(d.met, func(m string) bool { return strings.HasSuffix(m, " push "+id) }) {
			t.Errorf("request %s was dropped", id)
		}
	}
}
