package popin

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var start = time.Unix(1000, 0)

var events = map[string]func(*Timing, time.Time){
	"pop": (*Timing).Pop, "open": (*Timing).Open, "hover": (*Timing).Hover, "leave": (*Timing).Leave, "dismiss": (*Timing).Dismiss,
}

func describe(p Pose) string {
	switch {
	case !p.Visible:
		return "hidden"
	case p.Slide < 1:
		return "sliding"
	case !p.List:
		return "pill"
	case p.Grow < 1:
		return "growing"
	}
	return "list"
}

func TestScripts(t *testing.T) {
	// A step is a time in milliseconds, and an event or the pose expected then.
	for name, script := range map[string]string{
		"it is hidden until a change":           "0 hidden, 1 hover, 2 hidden",
		"it slides in, holds and leaves":        "0 pop, 0 sliding, 300 pill, 6999 pill, 7100 sliding, 7300 hidden",
		"a second change starts the hold again": "0 pop, 5000 pop, 5000 pill, 11999 pill, 12300 hidden",
		"a change turns it round as it leaves":  "0 pop, 7100 pop, 7100 sliding, 7400 pill, 14000 pill",
		"hovering holds and expands":            "0 pop, 1000 hover, 1001 growing, 1300 list, 900000 list",
		"it follows the pointer out":            "0 pop, 1000 hover, 2000 leave, 2500 list, 2900 hidden",
		"the pointer may slip off":              "0 pop, 1000 hover, 2000 leave, 2400 hover, 60000 list",
		"a change leaves the list alone":        "0 pop, 1000 hover, 2000 pop, 2000 list, 60000 list",
		"a change after the list is a pill":     "0 open, 7100 pop, 7500 pill",
		"a click ends it under the pointer":     "0 pop, 1000 hover, 2000 dismiss, 2050 hover, 2300 hidden",
		"a change comes after a click":          "0 pop, 1000 hover, 2000 dismiss, 2050 pop, 2400 pill, 2500 hover, 3000 list",
		"the menu opens the list":               "0 open, 300 list, 1000 leave, 6999 list, 7300 hidden",
		"without motion nothing moves":          "0 still, 0 pop, 0 pill, 10 hover, 10 list, 20 leave, 619 list, 620 hidden",
	} {
		m := &Timing{Hold: 7 * time.Second, Motion: true}
		for step := range strings.SplitSeq(script, ", ") {
			var ms int
			var word string
			if _, err := fmt.Sscan(step, &ms, &word); err != nil {
				t.Fatal(err)
			}
			if now := start.Add(time.Duration(ms) * time.Millisecond); word == "still" {
				m.Motion = false
			} else if event := events[word]; event != nil {
				event(m, now)
			} else if got := describe(m.Pose(now)); got != word {
				t.Errorf("%s: at %q it is %s", name, step, got)
			}
		}
	}
}

func TestItSleepsThroughNoChangeAndEndsHiddenWithNoTimer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, now := &Timing{Hold: time.Second, Motion: rapid.Bool().Draw(t, "motion")}, start
		for _, name := range rapid.SliceOf(rapid.SampledFrom([]string{"pop", "open", "hover", "leave", "dismiss"})).Draw(t, "events") {
			now = now.Add(time.Duration(rapid.IntRange(0, 1500).Draw(t, "ms")) * time.Millisecond)
			events[name](m, now)
		}
		m.Leave(now)
		for wakes := 0; ; wakes++ {
			wait, ok := m.Next(now)
			if !ok {
				break
			}
			if wakes > 60 || wait > Frame && m.Pose(now) != m.Pose(now.Add(wait-1)) {
				t.Fatalf("wake %d waits %v from %+v", wakes, wait, m.Pose(now))
			}
			now = now.Add(wait)
		}
		if m.Pose(now).Visible {
			t.Fatal("it stays for ever")
		}
	})
}
