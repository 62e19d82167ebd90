package resolve

import (
	"slices"
	"time"

	"agentlight/internal/status"
)

const (
	// hookLag is how long a request in the agent's status waits for its hook,
	// so that it appears once, with the tool's name.
	hookLag = 150 * time.Millisecond
	// denialLag is how long an answer waits for the interrupt that follows if it
	// was a no, so that a denial never shows as green.
	denialLag = 150 * time.Millisecond
	// staleWaitLag is how long a busy agent's status may go on saying that it waits after an answer.
	staleWaitLag = 2 * time.Second
	// sameDialogWithin is how far a hook's request may precede the wait that it caused.
	sameDialogWithin = time.Second
	// longestStart is how long a program may take to get to its session, unless it waits at a dialog.
	longestStart = 5 * time.Second
)

// answers returns the hooks' requests that another source saw answered, by id.
func (f facts) answers(known map[string]Answer, c *clock) map[string]Answer {
	var answers map[string]Answer
	for _, q := range f.Requests {
		own := f.ownStatusOf(q.Actor)
		if own.State == status.AwaitingInput && own.Since.Sub(q.At).Abs() <= sameDialogWithin {
			continue // the agent itself says that this dialog is open
		}
		answer, ok := known[q.ID]
		// A process may turn out to have run the command of another request.
		if _, stillSeen := f.logs.Settled[q.ID]; !ok || answer.Source == status.FromProcess && !stillSeen {
			answer, ok = f.answer(q, own, c)
		}
		if ok && answers == nil {
			answers = map[string]Answer{}
		}
		if ok {
			answers[q.ID] = answer
		}
	}
	return answers
}

// answer looks for the answer to one request. An answer counts only after a short
// wait, in which a denial would show as the end of the turn.
func (f facts) answer(q Request, own Observation, c *clock) (Answer, bool) {
	asked := q.At
	movedOn := own.State != "" && own.State != status.AwaitingInput && own.Since.After(asked)
	answer, settled := f.logs.Settled[q.ID]
	switch {
	case f.logs.Unattended && q.Kind == status.Permission, f.runnerGone:
		return Answer{At: asked, Source: status.FromSide}, true
	case f.logs.End.At.After(asked) && (q.Actor == "" || f.logs.End.State != status.Done):
		return Answer{At: f.logs.End.At, Source: status.FromSide, Presumed: true}, true
	case movedOn && own.State.Light() != status.Working:
		return Answer{At: own.Since, Source: own.Source}, c.waited(own.Since, endHookLag) && c.waited(asked, statusLag)
	case movedOn:
		answer = Answer{At: own.Since, Source: own.Source}
	case settled:
	case f.logs.Answered.After(asked):
		answer = Answer{At: f.logs.Answered, Source: status.FromSide}
	case f.screen.State.Light() == status.Working && f.screen.Rule != "" && f.screen.Since.Sub(asked) > sameDialogWithin:
		answer = Answer{At: f.screen.Since, Source: f.screen.Source} // the dialog gave way to the spinner
	default:
		return Answer{}, false
	}
	return answer, c.waited(answer.At, denialLag)
}

// waiting returns the request that needs the user, if any does.
func (f facts) waiting(c *clock) (verdict, bool) {
	v, ok := f.request(c)
	v.agree = f.agreeing(status.AwaitingInput)
	// An episode names one dialog. With several requests open, only the screen tells when the agent goes from one to the next.
	if ok && f.screen.MovedOn && f.screen.Since.Sub(v.since) > sameDialogWithin {
		v.episode = status.LaterDialog(v.episode, status.Hash(episode("request", f.screen.Since)))
	}
	return v, ok
}

// closingDialog returns the dialog in which the last turn ended, such as Codex's offer to
// implement a plan. No event tells that it was dismissed; only a screen or the next turn does.
func (f facts) closingDialog() (asks Observation, open bool) {
	end := f.logs.End
	if end.Asks == "" || f.Headless || f.Turn.Active.IsZero() || end.At.Before(f.Turn.Active) {
		return Observation{}, false
	}
	dismissed := f.logs.Left || f.runnerGone || f.screen.State != status.AwaitingInput && f.screen.Since.After(end.At) &&
		f.screen.State.Light() != status.Working
	return Observation{Source: status.FromSide, State: status.AwaitingInput, Kind: end.Asks, Since: end.At}, !dismissed
}

// ClosingEpisode names the dialog of a turn that ended at this time.
func ClosingEpisode(end time.Time) string { return episode("request", end) }

func (f facts) request(c *clock) (verdict, bool) {
	saysWaiting := f.own.State == status.AwaitingInput
	// The newest, so that each new request shows as a change.
	for _, q := range slices.Backward(f.Requests) {
		if _, ok := f.settled[q.ID]; ok {
			continue
		}
		if saysWaiting && q.At.Before(f.own.Since.Add(-sameDialogWithin)) {
			// A wait that began this much later is for another dialog.
			return verdictFrom(f.own), true
		}
		v := verdictFromRequest(q)
		// A question's tool ends with its answer. An approved tool may run for long.
		if v.kind == status.Permission && !f.TellsAnswers && !f.logs.SeesAnswers && f.ownStatusOf(q.Actor).State == "" {
			v.blind = f.unlessDialogShows(whyAnswerUntold)
		}
		return v, true
	}
	if saysWaiting && (f.Updated.IsZero() || c.waited(f.own.Since, hookLag) && f.waitOutlastsAnswer(c)) {
		v := verdictFrom(f.own)
		if f.logs.MissesCancel {
			v.blind = whyCancelUntold
		}
		return v, true
	}
	if asks, open := f.closingDialog(); open {
		v := verdictFrom(asks)
		v.blind = f.unlessDialogShows(whyDismissalUntold)
		return v, true
	}
	if f.screen.State == status.AwaitingInput {
		return f.dialogOnScreen(c)
	}
	// Where a screen is read, its rules know more of such a dialog.
	if since := f.logs.Starting; !since.IsZero() && f.screen.State == "" && c.waited(since, longestStart) {
		return verdictFrom(Observation{Source: status.FromSide, State: status.AwaitingInput, Kind: status.Question, Since: since, Why: whyStartUpDialog}), true
	}
	return verdict{}, false
}

// waitOutlastsAnswer tells a new dialog from a status that has not yet caught up with the last answer.
// A status keeps its time when one dialog follows another, so a wait that is older than the answer can be either.
func (f facts) waitOutlastsAnswer(c *clock) bool {
	if f.own.Since.After(f.Answered) {
		return c.waited(f.Answered, 2*hookLag)
	}
	return c.waited(f.Answered, staleWaitLag)
}

func verdictFromRequest(q Request) verdict {
	kind := status.Permission
	if q.Kind.Valid() {
		kind = q.Kind
	}
	return verdict{state: status.AwaitingInput, kind: kind, tool: q.Tool, since: q.At, source: status.FromHook, why: whyAsked(kind), episode: q.Episode}
}
