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
	// hookLag is how long a request in the agent's status waits for its hook,
	// so that it appears once, with the tool's name.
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
		own := f.ownFor(q.Actor)
		if own.State == status.AwaitingInput && own.Since.Sub(q.At.Time()).Abs() <= sameDialog {
			continue // the agent itself says that this dialog is open
		}
		answer, ok := known[q.ID]
		if !ok {
			answer, ok = f.answer(q, own, c)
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
func (f facts) answer(q hooks.Request, own evidence.Observation, c *clock) (agentlogs.Answer, bool) {
	asked := q.At.Time()
	spoke := own.State != "" && own.State != status.AwaitingInput && own.Since.After(asked)
	answer, settled := f.logs.Settled[q.ID]
	switch {
	case f.logs.Unattended && q.Kind == status.Permission, f.runnerGone:
		return agentlogs.Answer{At: asked, Source: status.FromSide}, true
	case f.logs.End.At.After(asked) && (q.Actor == "" || f.logs.End.State != status.Done):
		return agentlogs.Answer{At: f.logs.End.At, Source: status.FromSide}, true
	case spoke && own.State.Light() != status.Working:
		return agentlogs.Answer{At: own.Since, Source: own.Source}, c.waited(own.Since, hookFirst) && c.waited(asked, statusLag)
	case spoke:
		answer = agentlogs.Answer{At: own.Since, Source: own.Source}
	case settled:
	case f.logs.Answered.After(asked):
		answer = agentlogs.Answer{At: f.logs.Answered, Source: status.FromSide}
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

// closingDialog returns the dialog in which the last turn ended, such as Codex's offer to
// implement a plan. No event tells that it was dismissed; only a screen or the next turn does.
func (f facts) closingDialog() (asks evidence.Observation, open bool) {
	end := f.logs.End
	if end.Asks == "" || f.Headless || f.Turn.Active == 0 || end.At.Before(f.Turn.Active.Time()) {
		return evidence.Observation{}, false
	}
	dismissed := f.logs.Left || f.runnerGone || f.screen.State != status.AwaitingInput && f.screen.Since.After(end.At) &&
		f.screen.State.Light() != status.Working
	return evidence.Observation{Source: status.FromSide, State: status.AwaitingInput, Kind: end.Asks, Since: end.At}, !dismissed
}

func (f facts) request(c *clock) (verdict, bool) {
	told := f.own.State == status.AwaitingInput
	answered := latest(f.Answered.Time(), f.Turn.Opened.Time(), f.Turn.Closed.Time())
	// The newest, so that each new request shows as a change.
	for _, q := range slices.Backward(f.Requests) {
		if answer, ok := f.settled[q.ID]; ok {
			answered = latest(answered, answer.At)
			continue
		}
		if told && q.At.Time().Before(f.own.Since.Add(-sameDialog)) {
			// A wait that began this much later is for another dialog.
			return verdictFrom(f.own), true
		}
		kind := status.Permission
		if q.Kind.Valid() {
			kind = q.Kind
		}
		return verdict{
			state: status.AwaitingInput, kind: kind, tool: q.Tool, since: q.At.Time(),
			source: status.FromHook, why: whyAsked(kind), episode: q.Episode(),
		}, true
	}
	// The agent's status may still say waiting just after an answer. If it does 300 ms later, a new dialog is open.
	if told && (f.Updated == 0 || c.waited(f.own.Since, hookLag) && c.waited(f.Answered.Time(), 2*hookLag)) {
		return verdictFrom(f.own), true
	}
	if asks, open := f.closingDialog(); open {
		return verdictFrom(asks), true
	}
	// A screen may also still show an answered dialog. A new one has a later Since.
	if f.screen.State == status.AwaitingInput && f.screen.Since.After(answered) {
		return verdictFrom(f.screen), true
	}
	return verdict{}, false
}
