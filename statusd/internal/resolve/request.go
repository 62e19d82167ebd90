package resolve

import (
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
)

const (
	// hookLag is how long a wait that the agent's word shows first is held back,
	// so that it appears once, with the tool's name from the hook.
	hookLag = 150 * time.Millisecond
	// denialLag is how long an answer waits for the interrupt that follows if it
	// was a no, so that a denial never shows as green.
	denialLag = 150 * time.Millisecond
	// sameDialog is how far a hook's request may precede the wait that it caused.
	sameDialog = time.Second
)

// answers returns the hooks' requests that were settled without a hook, by id.
func (f facts) answers(known map[string]agentlogs.Answer, c *clock) map[string]agentlogs.Answer {
	var answers map[string]agentlogs.Answer
	for _, q := range f.Requests {
		word := f.wordOn(q.Actor)
		if word.State == status.AwaitingInput && word.Since.Sub(q.At.Time()).Abs() <= sameDialog {
			continue // nothing weaker can overrule it
		}
		answer, ok := known[q.ID]
		if !ok {
			answer, ok = f.answer(q, word, c)
		}
		if ok && answers == nil {
			answers = map[string]agentlogs.Answer{}
		}
		if ok {
			answers[q.ID] = answer
		}
	}
	return answers
}

// answer looks for the answer to one request. It is held back until it is known
// whether the turn goes on.
func (f facts) answer(q hooks.Request, word evidence.Observation, c *clock) (agentlogs.Answer, bool) {
	asked := q.At.Time()
	spoke := word.State != "" && word.State != status.AwaitingInput && word.Since.After(asked)
	answer, settled := f.side.Settled[q.ID]
	switch {
	case f.side.Unattended && q.Kind == status.Permission, f.runnerGone:
		return agentlogs.Answer{At: asked, Source: status.FromSide}, true
	case f.side.End.At.After(asked) && (q.Actor == "" || f.side.End.State != status.Done):
		return agentlogs.Answer{At: f.side.End.At, Source: status.FromSide}, true
	case spoke && word.State.Light() != status.Working:
		return agentlogs.Answer{At: word.Since, Source: word.Source}, c.waited(word.Since, hookFirst) && c.waited(asked, wordLag)
	case spoke:
		answer = agentlogs.Answer{At: word.Since, Source: word.Source}
	case settled:
	case f.side.Answered.After(asked):
		answer = agentlogs.Answer{At: f.side.Answered, Source: status.FromSide}
	case f.screen.State.Light() == status.Working && f.screen.Rule != "" && f.screen.Since.Sub(asked) > sameDialog:
		answer = agentlogs.Answer{At: f.screen.Since, Source: f.screen.Source} // the dialog gave way to the spinner
	default:
		return agentlogs.Answer{}, false
	}
	return answer, c.waited(answer.At, denialLag)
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
		if answer, ok := f.settled[q.ID]; ok {
			answered = latest(answered, answer.At)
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
