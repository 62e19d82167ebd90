//go:build linux

package rig

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"agentlight/internal/status"
)

// Working is both states of the green light.
var Working = []status.State{status.Thinking, status.Executing}

// Watcher follows `agentlight status --json --watch`, and so sees even a state
// that is too brief for polling.
type Watcher struct {
	// Hold is how long Expect watches a state once it is reached.
	Hold time.Duration

	w *World

	mu      sync.Mutex
	history []sighting
	checked map[string]int // for each session, the last entry of history that Expect has judged
}

type sighting struct {
	status.Snapshot
	at time.Time
}

// Watch starts a Watcher and waits for its first Snapshot.
func (w *World) Watch() *Watcher {
	w.t.Helper()
	watcher := &Watcher{Hold: Hold, w: w, checked: map[string]int{}}
	cmd := w.Command("agentlight", "status", "--json", "--watch")
	stream, input := io.Pipe()
	cmd.Stdout = input
	process := w.StartCommand(cmd)
	go func() {
		<-process.ended
		_ = input.Close()
	}()
	go watcher.read(stream)
	w.Until("`status --watch` prints", func() bool { return len(watcher.seen()) > 0 })
	return watcher
}

func (v *Watcher) read(stream io.ReadCloser) {
	defer stream.Close()
	for decoder := json.NewDecoder(stream); ; {
		var snapshot status.Snapshot
		if decoder.Decode(&snapshot) != nil {
			return
		}
		v.mu.Lock()
		v.history = append(v.history, sighting{snapshot, time.Now()})
		v.mu.Unlock()
	}
}

func (v *Watcher) seen() []sighting {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Clip(v.history)
}

// Latest is the last Snapshot printed.
func (v *Watcher) Latest() status.Snapshot {
	history := v.seen()
	return history[len(history)-1].Snapshot
}

// State is that of who's Row in the Latest snapshot.
func (v *Watcher) State(who string) status.State { return rowOf(v.Latest(), who).State }

// LatestAt is when that was printed.
func (v *Watcher) LatestAt() time.Time {
	history := v.seen()
	return history[len(history)-1].at
}

// Expect waits until who's Row is in one of the states, checks that this holds
// and that plain `status` agrees, and returns when it was reached. Since the
// last Expect, the row may have shown no yellow or red that it did not already have.
func (v *Watcher) Expect(who string, states ...status.State) time.Time {
	v.w.t.Helper()
	v.w.Until("the session "+who+" is "+describe(states), func() bool {
		return slices.Contains(states, rowOf(v.Latest(), who).State)
	})
	time.Sleep(v.Hold)
	if row := v.w.Row(who); !slices.Contains(states, row.State) {
		v.w.t.Fatalf("session %q reached %s, but `status` now says %s (%s)%s", who, describe(states), row.State, row.Why, v.past(who))
	}

	history := v.seen()
	from := v.checked[who]
	v.checked[who] = len(history) - 1
	previous := rowOf(history[from].Snapshot, who).State
	var reached time.Time
	for _, s := range history[from:] {
		switch row := rowOf(s.Snapshot, who); {
		case slices.Contains(states, row.State):
			if reached.IsZero() {
				reached = s.at
			}
		case !reached.IsZero():
			v.w.t.Fatalf("session %q reached %s, but %v later showed %s (%s)%s", who, describe(states), s.at.Sub(reached), row.State, row.Why, v.past(who))
		case row.State != previous && row.State != status.Idle && !slices.Contains(Working, row.State):
			v.w.t.Fatalf("on its way from %s to %s, session %q showed %s (%s)%s", previous, describe(states), who, row.State, row.Why, v.past(who))
		}
	}
	return reached
}

// past lists the last changes of who's row, for the message of a failure.
func (v *Watcher) past(who string) string {
	var lines []string
	var last string
	for _, s := range v.seen() {
		row := rowOf(s.Snapshot, who)
		if line := fmt.Sprintf("%s by %s since %s (%s)", row.State, row.Source, row.Since.Format("05.000"), row.Why); line != last {
			lines, last = append(lines, "\n"+s.at.Format("05.000 ")+line), line
		}
	}
	return strings.Join(lines[max(len(lines)-8, 0):], "")
}

// CatchUp leaves unchecked what who's row has shown so far.
func (v *Watcher) CatchUp(who string) {
	v.w.t.Helper()
	v.w.Until("the watcher agrees with `status`", func() bool {
		history, now := v.seen(), v.w.Row(who)
		v.checked[who] = len(history) - 1
		last := rowOf(history[len(history)-1].Snapshot, who)
		return last.State == now.State && last.Episode == now.Episode
	})
}

func describe(states []status.State) (text string) {
	for i, state := range states {
		if i > 0 {
			text += " or "
		}
		text += string(state)
	}
	return text
}
