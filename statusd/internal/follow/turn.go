package follow

import (
	"cmp"
	"time"

	"agentlight/internal/screen"
	"agentlight/internal/status"
)

// How long another verdict must hold before it ends WORKING. Agents drop their
// spinner between two steps; a dialog needs only to outlast a repaint.
const (
	confirmStop   = 600 * time.Millisecond
	confirmDialog = 100 * time.Millisecond
)

// turn folds one agent's verdicts into its state.
type turn struct {
	state status.State // empty until a rule has matched
	kind  status.Kind
	rule  string
	since time.Time
	ran   int

	declared bool      // the state is a DONE rule's, not inferred
	started  time.Time // when the work was first seen; zero between turns
	leaving  time.Time // when WORKING was first missed
	next     screen.State
}

func (t *turn) begun() bool { return t.state != "" }

// see takes a verdict, and returns when it must be confirmed, if it must.
// knowsPrompt is false for a file whose fallback stands for the prompt.
func (t *turn) see(now time.Time, v screen.Verdict, knowsPrompt bool) (again time.Time) {
	if !t.begun() && v.Rule == "" {
		return time.Time{}
	}
	stoppedAt := now
	if t.state == status.Thinking && v.State != screen.Working && v.State != screen.Unknown {
		if t.leaving.IsZero() || t.next != v.State {
			t.leaving, t.next = now, v.State
		}
		wait := confirmStop
		if v.State == screen.Blocked {
			wait = confirmDialog
		}
		if again = t.leaving.Add(wait); now.Before(again) {
			return again
		}
		stoppedAt = t.leaving
	}
	t.leaving = time.Time{}

	switch v.State {
	case screen.Working:
		t.started = cmp.Or(t.started, now)
		t.enter(now, status.Thinking)
	case screen.Blocked:
		if v.Rule != t.rule {
			t.state = "" // another dialog is another request
		}
		t.enter(now, status.AwaitingInput)
		t.kind = cmp.Or(v.Kind, status.Permission)
	case screen.Limited:
		t.stop(now, stoppedAt, status.Limited)
	case screen.Done:
		t.stop(now, stoppedAt, status.Done)
		t.declared = true
	case screen.Idle:
		t.rest(now, stoppedAt, v, v.Rule != "" || !knowsPrompt)
	case screen.Unknown:
		// It says nothing, except that a dialog has gone.
		if t.state == status.AwaitingInput && t.started.IsZero() {
			t.enter(now, status.Idle)
		} else if t.state == status.AwaitingInput {
			t.enter(now, status.Thinking)
		}
	}
	t.rule = v.Rule
	return time.Time{}
}

// rest handles IDLE. Only work that ends at the prompt is done: a menu or a
// pager that hides the prompt leaves the turn open.
func (t *turn) rest(now, stoppedAt time.Time, v screen.Verdict, atPrompt bool) {
	switch {
	case t.started.IsZero() && !t.declared && (t.state == status.Done || t.state == status.Error):
		// It stays until the user has looked, which the resolver knows.
	case t.started.IsZero():
		t.enter(now, status.Idle)
	case !atPrompt:
		t.enter(now, status.Idle)
	case v.Ending == screen.Failed:
		t.stop(now, stoppedAt, status.Error)
	case v.Ending == screen.Interrupted, t.state == status.AwaitingInput:
		// From a dialog straight to the prompt is what a denial looks like.
		t.started = time.Time{}
		t.enter(now, status.Idle)
	default:
		t.stop(now, stoppedAt, status.Done)
	}
}

func (t *turn) stop(now, stoppedAt time.Time, state status.State) {
	t.enter(now, state)
	if !t.started.IsZero() {
		t.ran, t.started = int(stoppedAt.Sub(t.started).Round(time.Second)/time.Second), time.Time{}
	}
}

func (t *turn) enter(now time.Time, state status.State) {
	if t.state != state {
		t.state, t.since, t.kind, t.ran, t.declared = state, now, "", 0, false
	}
}
