package resolve

import (
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/internal/status"
)

const (
	// hookLag is how long a wait that the agent's word shows first is held back,
	// so that it appears once, with the tool's name from the hook.
	hookLag = 150 * time.Millisecond
	// sameDialog is how far a hook's request may precede the wait that it caused.
	sameDialog = time.Second
)

// answer returns when and how a hook's request was settled without a hook, if it was.
func (f facts) answer(q hooks.Request) (time.Time, status.Source, bool) {
	asked := q.At.Time()
	word := f.wordOn(q.Actor)
	if word.State == status.AwaitingInput && !word.Since.Before(asked.Add(-sameDialog)) {
		return time.Time{}, "", false // nothing weaker can overrule it
	}
	if answer, ok := f.side.Settled[q.ID]; ok {
		return answer.At, answer.Source, true
	}
	switch {
	case word.State != "" && word.State != status.AwaitingInput && word.Since.After(asked):
		return word.Since, word.Source, true
	case f.side.Answered.After(asked):
		return f.side.Answered, status.FromSide, true
	case f.side.End.At.After(asked) && (q.Actor == "" || f.side.End.State != status.Done):
		return f.side.End.At, status.FromSide, true
	case f.side.Unattended && q.Kind == status.Permission, f.runnerGone:
		return asked, status.FromSide, true
	case f.screen.State.Light() == status.Working && f.screen.Rule != "" && f.screen.Since.Sub(asked) > sameDialog:
		return f.screen.Since, f.screen.Source, true // the dialog has given way to the spinner
	}
	return time.Time{}, "", false
}

// waiting returns the request that needs the user, if any does.
func (f facts) waiting(c *clock) (verdict, bool) {
	v, ok := f.request(c)
	v.agree = f.agreeing(status.AwaitingInput)
	return v, ok
}

func (f facts) request(c *clock) (verdict, bool) {
	told := f.word.State == status.AwaitingInput
	answered := latest(f.Answered.Time(), f.Turn.Opened.Time(), f.Turn.Closed.Time())
	// The newest, so that each new request shows as a change.
	for _, q := range slices.Backward(f.Requests) {
		if at, _, ok := f.answer(q); ok {
			answered = latest(answered, at)
			continue
		}
		if told && q.At.Time().Before(f.word.Since.Add(-sameDialog)) {
			// A wait that began this much later is for another dialog.
			return sighted(f.word), true
		}
		kind := status.Permission
		if q.Kind.Valid() {
			kind = q.Kind
		}
		return verdict{
			state: status.AwaitingInput, kind: kind, tool: q.Tool, since: q.At.Time(),
			source: status.FromHook, why: whyAsked(kind), episode: "request-" + status.Hash(q.ID),
		}, true
	}
	// The word can trail the hook that saw the answer; if it stays, there is another dialog.
	if told && (f.Updated == 0 || c.waited(f.word.Since, hookLag) && c.waited(f.Answered.Time(), 2*hookLag)) {
		return sighted(f.word), true
	}
	// A screen trails too, but a dialog that comes later has a later Since.
	if f.screen.State == status.AwaitingInput && f.screen.Since.After(answered) {
		return sighted(f.screen), true
	}
	return verdict{}, false
}
