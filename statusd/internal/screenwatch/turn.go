package screenwatch

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"agentlight/internal/screenrules"
	"agentlight/internal/status"
)

// How long another verdict must hold before it ends WORKING. Agents drop their
// spinner between two steps; a dialog needs only to outlast a repaint.
const (
	confirmStop   = 600 * time.Millisecond
	confirmDialog = 100 * time.Millisecond
	// lateEnding is how long after its prompt an agent may still draw how the turn ended.
	lateEnding = 3 * time.Second
	// countedAtEnd is how long before a finish an agent's counter may have moved.
	countedAtEnd = time.Second
	// maxStreaming bounds how long changing words keep WORKING without a rule.
	maxStreaming = 2 * time.Minute
)

// sample is one verdict, with what the turn needs to know about its screen.
type sample struct {
	screenrules.Finding
	atPrompt bool   // an IDLE verdict saw the prompt, not just a lack of anything else
	words    uint64 // see digest
	input    input
	asks     subject // of a dialog for permission
}

// subject is what a dialog asks, without blanks, so that wrapping does not change it. It is content.
type subject struct {
	text  string
	whole bool
}

func subjectOf(rules *screenrules.Rules, screen screenrules.Screen) subject {
	dialog, _ := rules.Dialog(screen)
	if dialog.Kind != status.Permission { // the next question of several is still the same request
		return subject{}
	}
	return subject{strings.Join(strings.Fields(dialog.Subject), ""), dialog.Whole}
}

// differsFrom is false if either is unknown, or if one may only be more of the other.
func (s subject) differsFrom(other subject) bool {
	overlap := strings.Contains(s.text, other.text) || strings.Contains(other.text, s.text)
	return s.text != "" && other.text != "" && s.text != other.text && (!overlap || s.whole && other.whole)
}

// digest changes when a screen's letters do. Spinners, clocks and counters do not move it.
func digest(text string) (sum uint64) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			sum = sum*1099511628211 + uint64(r)
		}
	}
	return sum
}

// turn folds one agent's verdicts into its state.
type turn struct {
	state status.State // empty until a rule has matched
	kind  status.Kind
	rule  string
	since time.Time
	ran   int
	// asks is what the open dialog asks. movedOn is set if it took the place of a dialog for something else.
	asks    subject
	movedOn bool

	author   author
	declared bool      // the state is a DONE rule's, not inferred
	asked    bool      // a dialog came after the last work
	started  time.Time // when the work was first seen; zero between turns
	worked   time.Time // when a rule last said WORKING
	leaving  time.Time // since when the screen has shown the state next with the digest words
	next     screenrules.State
	words    uint64
	counter  string
	counted  time.Time // when that last changed
}

func (t *turn) begun() bool { return t.state != "" }

// see takes a verdict, and returns when it must be confirmed, if it must.
func (t *turn) see(now time.Time, v sample) (again time.Time) {
	if !t.begun() && v.Rule == "" {
		return time.Time{}
	}
	t.author.see(now, v, t.started.IsZero())
	if v.Counter != "" && v.Counter != t.counter {
		t.counter, t.counted = v.Counter, now
	}
	stoppedAt := now
	if t.state == status.Thinking && v.State != screenrules.Working && v.State != screenrules.Unknown {
		again = t.confirmedAt(now, v)
		if now.Before(again) {
			return again
		}
		stoppedAt = t.leaving
	}
	t.leaving = time.Time{}

	switch v.State {
	case screenrules.Working:
		t.started, t.worked, t.asked = cmp.Or(t.started, now), now, false
		t.enter(now, status.Thinking)
	case screenrules.Blocked:
		movedOn := v.asks.differsFrom(t.asks)
		if v.Rule != t.rule || movedOn {
			t.state = "" // another dialog is another request
		}
		t.enter(now, status.AwaitingInput)
		t.asks, t.movedOn = cmp.Or(v.asks, t.asks), t.movedOn || movedOn
		t.kind, t.asked = cmp.Or(v.Kind, status.Permission), true
	case screenrules.Limited:
		t.stop(now, stoppedAt, status.Limited)
	case screenrules.Done:
		t.stop(now, stoppedAt, status.Done)
		t.declared = true
	case screenrules.Idle:
		t.rest(now, stoppedAt, v)
	case screenrules.Unknown:
		// It says nothing, except that a dialog has gone.
		if t.state == status.AwaitingInput && t.started.IsZero() {
			t.enter(now, status.Idle)
		} else if t.state == status.AwaitingInput {
			t.asked = false
			t.enter(now, status.Thinking)
		}
	}
	t.rule = v.Rule
	return time.Time{}
}

// confirmedAt returns when a verdict will have held long enough to end WORKING.
func (t *turn) confirmedAt(now time.Time, v sample) time.Time {
	// Claude Code and Aider show no sign of work while a reply streams.
	streaming := v.State == screenrules.Idle && v.words != t.words && now.Sub(t.worked) < maxStreaming
	if t.leaving.IsZero() || t.next != v.State || streaming {
		t.leaving, t.next, t.words = now, v.State, v.words
	}
	if v.State == screenrules.Blocked {
		return t.leaving.Add(confirmDialog)
	}
	return t.leaving.Add(confirmStop)
}

// rest handles IDLE. Only work that ends at the prompt is done: a menu or a
// pager that hides the prompt leaves the turn open.
func (t *turn) rest(now, stoppedAt time.Time, v sample) {
	finished := t.state == status.Done && !t.declared
	if finished && now.Sub(t.since) > lateEnding {
		v.Ending = "" // it is about something that the user did since
	}
	switch {
	case finished && v.Ending == screenrules.Failed:
		t.enter(now, status.Error)
	case finished && v.Ending == "", t.state == status.Error:
		// It stays until the user has looked, which the resolver knows.
	case t.started.IsZero(), !v.atPrompt:
		t.enter(now, status.Idle)
	case v.Ending == screenrules.Failed:
		t.stop(now, stoppedAt, status.Error)
	case v.Ending == screenrules.Interrupted, t.asked, v.Counter != "" && stoppedAt.Sub(t.counted) > countedAtEnd:
		// From a dialog to the prompt with no work in between is what a denial looks like.
		t.started = time.Time{}
		t.enter(now, status.Idle)
	case !t.author.conclude(v):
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
		t.asks, t.movedOn = subject{}, false
	}
}
