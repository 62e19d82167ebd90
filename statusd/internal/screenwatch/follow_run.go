package screenwatch

import (
	"context"
	"reflect"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/pane"
	"agentlight/internal/screenrules"
	"agentlight/statusd/internal/evidence"
)

// This file turns one terminal's processes and screens into an observation.
// The daemon runs it for each pane, and the wrapper for its own terminal.

// View is one reading of a terminal.
type View struct {
	screenrules.Screen
	// Entered says that the cursor is in the first column. A prompt that is
	// still the last line of text was then answered. Leave it false if unknown.
	Entered bool
}

// Terminal is what Run follows. Its functions are called from Run's goroutine.
type Terminal struct {
	Root  int // the first process in the terminal
	Pane  pane.IDs
	Agent string // the agent that Root is; if empty, it is looked for

	// Changed gets a value after output. Give it a buffer of one, and never wait to send.
	Changed <-chan struct{}
	// Polled says that Changed is only a clock's tick, so that silence proves nothing.
	Polled bool
	// Arm, if set, is called before each look, for a watch that fires only once.
	Arm func()

	Read  func() (View, error)
	Setup func() (*screenrules.Library, config.Screen)
	// Publish gets each sighting that differs from the last; nil withdraws it.
	Publish func(*evidence.Observation)
	// Warn, if set, hears of each rule that ran out of time, once.
	Warn func(error)
}

// Follow follows the terminal until ctx ends, and then withdraws its sighting.
// While the terminal is quiet it holds no timer.
func Follow(ctx context.Context, t Terminal) { run(ctx, t, system{}) }

func run(ctx context.Context, t Terminal, table processes) {
	f := follower{Terminal: t, table: table}
	var last *evidence.Observation
	publish := func(s *evidence.Observation) {
		if !reflect.DeepEqual(s, last) {
			last = s
			t.Publish(s)
		}
	}
	defer publish(nil)

	timer := time.NewTimer(0)
	defer timer.Stop()
	f.output(time.Now()) // what is there already counts as output
	for ctx.Err() == nil {
		if timer.Stop(); !f.due.IsZero() {
			timer.Reset(time.Until(f.due))
		}
		changed := t.Changed
		if f.dirty {
			changed = nil // the rest of a burst wakes nobody
		}
		select {
		case <-ctx.Done():
		case <-changed:
			f.output(time.Now())
		case <-timer.C:
			select {
			case <-t.Changed:
				f.dirty = true
			default:
			}
			if t.Arm != nil {
				t.Arm()
			}
			publish(f.look(time.Now()))
		}
	}
}
