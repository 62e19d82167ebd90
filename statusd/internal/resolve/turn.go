package resolve

import (
	"cmp"
	"slices"
	"time"

	"agentlight/internal/status"
)

const (
	// endHookLag is how long an idle status waits for the hook that says why the
	// turn ended. It also covers the moment of "idle" as a subagent ends.
	endHookLag = 250 * time.Millisecond
	// statusLag is how long after a prompt the agent's status may still be that of the turn before.
	statusLag = 800 * time.Millisecond
	// handbackLag is the wait for the turn that follows the last subagent's end.
	handbackLag = time.Second
	// shortestWork is how long work with no hook must last to count: a slash command is briefly busy too.
	shortestWork = 400 * time.Millisecond
	// lateWorkLag is how long after a turn's end a status of "working" may still be about that turn.
	lateWorkLag = time.Second
	// screenLag is how long after a hook the screen may show the same moment.
	screenLag = 2 * time.Second
	// resumeLag is the wait for the turn that a stop hook asked for.
	resumeLag = 1500 * time.Millisecond
	// refusedAfter is how long after a prompt a screen may stay at rest before the prompt counts as refused.
	refusedAfter = 15 * time.Second
	// reopenLag is how long after a turn's end a screen must still be working to reopen it.
	reopenLag = 3 * time.Second
	// briefRetry is how long an agent may retry after a usage limit before that is worth showing without a screen.
	briefRetry = 20 * time.Second
	// lapseAfter ends work that may have stopped with no event.
	lapseAfter = 30 * time.Minute
)

// decide returns the state: a script's report, else a request, else how the turn stands.
func (f facts) decide(c *clock) verdict {
	if f.reported() {
		return f.reportedVerdict()
	}
	if v, ok := f.waiting(c); ok {
		return v
	}
	if f.Turn.Active.IsZero() {
		return f.withoutTurn(c)
	}
	v, ended := f.end(c)
	atPrompt := v.state == status.Done || v.state == status.Idle // a failure shows whatever still runs
	switch {
	case !ended:
		v = f.working()
	case atPrompt && f.subagentsRun(c):
		v = verdict{state: status.Executing, since: f.began(), source: status.FromHook, why: whySubagents}
	case atPrompt && (f.childWorks || !c.waited(f.childStarted, ChildStartLimit)):
		v = verdict{state: status.Executing, since: f.began(), source: status.FromProcess, why: whySubagents, held: true}
	case f.busyAfterEnd(v, c):
		v = verdict{state: status.Thinking, since: f.began(), source: f.own.Source, why: whyStillBusy, held: true}
	case v.state == status.Done && f.mayResumeByItself(v, c):
		v = verdict{state: status.Thinking, since: f.began(), source: v.source, why: whyMayGoOn, held: true}
	case f.worksOnScreen(v, c):
		v = verdictFrom(f.screen)
	case f.endedLaterOnScreen(v):
		return verdictFrom(f.screen)
	case v.state == status.Done && f.hadClosingDialog():
		v.state, v.why = status.Idle, whyDismissed
	case v.state == status.Done && f.heldUntil.Sub(v.since) > time.Minute:
		v.since = f.heldUntil // or alerts would skip the finish as stale
	}
	if since, limited := f.retryingSince(c); limited && !ended {
		v = verdict{state: status.Limited, since: since, source: status.FromSide, why: whyRetrying}
	}
	// A limit dialog fires no hook, and a failure's hook may not name the limit.
	ofThisTurn := f.screen.Since.After(f.Turn.Active) || !ended && !f.Turn.Retry.Since.IsZero()
	if f.screen.State == status.Limited && ofThisTurn && (v.state.Light() == status.Working || v.state == status.Error) {
		v = verdictFrom(f.screen)
	}
	if v.state.Light() == status.Stopped {
		// Whichever source tells of it, the end of one turn is one episode.
		v.episode, v.agree = episode("stop", f.Turn.Active), f.agreeing(v.state)
		if !f.Turn.Opened.IsZero() {
			v.ran = v.since.Sub(f.Turn.Opened)
		}
	}
	if v.state == status.Error && f.Turn.Cause.Valid() {
		v.cause = f.Turn.Cause
	} else if v.state == status.Error && !f.logs.End.At.Before(f.Turn.Active) {
		v.cause = f.logs.End.Cause
	}
	if v.state == status.Limited {
		v.resetsAt = f.Turn.ResetsAt
		if f.logs.ResetsAt.After(v.since) {
			v.resetsAt = f.logs.ResetsAt
		}
	}
	return v
}

// retryingSince tells whether the open turn is held up by a usage limit. A screen that shows
// work knows better, since it has its own rule for the notice of a retry.
func (f facts) retryingSince(c *clock) (since time.Time, limited bool) {
	retry := cmp.Or(f.Turn.Retry, f.logs.Retry)
	if !retry.Since.After(f.began()) || f.screen.State.Light() == status.Working && f.screen.Rule != "" ||
		!retry.Next.IsZero() && c.passed(retry.Next, RetryTakes) {
		return time.Time{}, false
	}
	return retry.Since.Add(briefRetry), c.passed(retry.Since, briefRetry)
}

// mayResumeByItself reports whether something other than the user may start the next turn.
func (f facts) mayResumeByItself(end verdict, c *clock) bool {
	hook := f.stopHook
	return f.logs.Hold > 0 && !f.runnerGone && !f.idleForLongSince(end.since, c) && !c.waited(end.since, f.logs.Hold) ||
		hook.Running && !c.waited(end.since, StopHookLimit) ||
		hook.Ended.After(end.since) && !c.waited(hook.Ended, resumeLag) ||
		hook.Possible && !c.waited(end.since, endHookLag)
}

// idleForLongSince reports whether the agent has itself said that it is idle, for longer than between two turns.
func (f facts) idleForLongSince(t time.Time, c *clock) bool {
	return f.saysIdleSince(t, c) && c.waited(f.own.Since, 2*resumeLag)
}

func (f facts) hadClosingDialog() bool {
	asks, _ := f.closingDialog()
	return asks.State != ""
}

func (f facts) began() time.Time { return cmp.Or(f.Turn.Opened, f.Turn.Active) }

func (f facts) reportedVerdict() verdict {
	r := f.Report
	v := verdict{state: status.Idle, since: r.Since, source: status.FromReport, why: whyReported}
	if r.State.Valid() {
		v.state = r.State
	}
	switch v.state.Light() {
	case status.Waiting:
		v.kind, v.episode = status.Question, episode("request", v.since)
		if r.Kind.Valid() {
			v.kind = r.Kind
		}
	case status.Stopped:
		v.episode, v.resetsAt = episode("stop", v.since), r.ResetsAt
		if !f.Turn.Opened.IsZero() {
			v.ran = v.since.Sub(f.Turn.Opened)
		}
	case status.Working, status.Off:
	}
	return v
}

// withoutTurn decides for a session in which no hook has seen a turn.
func (f facts) withoutTurn(c *clock) verdict {
	switch {
	case f.own.State == status.AwaitingInput: // the request shows once its hook has come
		f.own.State = status.Thinking
	case f.own.Source == status.FromSide && f.own.State == status.Thinking &&
		!f.own.Since.Equal(f.logs.Answered) && !c.waited(f.own.Since, shortestWork):
		f.own.State = status.Idle
	}
	switch {
	case f.own.State == status.Error && f.screen.State == status.Limited:
		return verdictFrom(f.screen)
	case f.own.State != "" && f.own.State != status.Idle:
		return verdictFrom(f.own)
	case f.screen.State.Light() == status.Stopped, f.screen.State.Light() == status.Working && f.own.State == "":
		return verdictFrom(f.screen)
	case f.Ended:
		return verdict{state: status.Idle, since: f.Updated, source: status.FromHook, why: whyClosed}
	case !f.Updated.IsZero():
		return verdict{state: status.Idle, since: f.Started, source: status.FromHook, why: whyNew}
	case f.own.State != "":
		return verdictFrom(f.own)
	case f.screen.State == status.Idle:
		return verdictFrom(f.screen)
	}
	return verdict{state: status.Idle, since: f.Started, source: status.FromSide, why: whyNew}
}

// end returns how the hooks' last turn ended, if it has. A screen cannot end it.
func (f facts) end(c *clock) (verdict, bool) {
	turn, active := f.Turn, f.Turn.Active
	ended := func(state status.State, at time.Time, source status.Source) (verdict, bool) {
		v := verdict{state: state, since: at, source: source, why: whyEnded(state)}
		if state == status.Done {
			v.since = latest(at, f.Handback)
		} else if state == status.Idle && turn.Compacting {
			v.why = whyCompacted
		}
		return v, true
	}
	logged := f.logs.End
	inLog := logged.State != "" && !logged.At.Before(active)
	switch {
	case !turn.open() && inLog && logged.State != turn.Outcome && turn.Outcome != status.Idle:
		// A failed or cancelled turn can end in an ordinary stop event.
		return ended(logged.State, logged.At, status.FromSide)
	case !turn.open() && turn.Outcome.Light() == status.Stopped:
		return ended(turn.Outcome, turn.Closed, status.FromHook)
	case !turn.open() && f.logs.FailureLag > 0 && !c.waited(turn.Closed, f.logs.FailureLag):
		return verdict{}, false
	case !turn.open():
		return ended(status.Idle, turn.Closed, status.FromHook)
	case turn.Refused: // if the turn goes on after all, its next event clears this
		return ended(status.Idle, f.Answered, status.FromHook)
	case inLog:
		return ended(logged.State, logged.At, status.FromSide)
	case f.saysIdleSince(active, c) && c.waited(active, statusLag):
		return ended(f.own.State, f.own.Since, f.own.Source)
	case f.runnerGone:
		return verdict{state: status.Idle, since: f.Updated, source: status.FromProcess, why: whyRunnerGone}, true
	case f.Lapses && f.neverStarted(c):
		return verdict{state: status.Idle, since: active, source: f.screen.Source, why: whyRefused}, true
	case f.lapsed(c, f.Lapses || turn.Compacting):
		return verdict{state: status.Idle, since: f.Updated, source: status.FromHook, why: whyLapsed}, true
	}
	return verdict{}, false
}

// neverStarted is true when no hook followed a prompt, and the screen stayed at its input line.
func (f facts) neverStarted(c *clock) bool {
	light := f.screen.State.Light()
	return f.Updated.Equal(f.Turn.Opened) && f.screen.Rule != "" && (light == status.Off || light == status.Stopped) &&
		f.screen.Since.Before(f.Turn.Opened) && c.passed(f.Turn.Opened, refusedAfter)
}

// saysIdleSince reports whether the agent has said, since t, that it does not work.
func (f facts) saysIdleSince(t time.Time, c *clock) bool {
	light := f.own.State.Light()
	return f.own.State != "" && (light == status.Off || light == status.Stopped) &&
		f.own.Since.After(t) && c.waited(f.own.Since, endHookLag)
}

// lapsed is true after a long silence in which no source shows work. It applies where an end may come with no event.
func (f facts) lapsed(c *clock, applies bool) bool {
	return applies && f.own.State.Light() != status.Working && f.screen.State.Light() != status.Working &&
		c.passed(latest(f.Updated, f.logs.Answered), lapseAfter)
}

func (f facts) working() verdict {
	v := verdict{state: status.Thinking, since: f.began(), source: status.FromHook, why: whyThinking}
	if n := len(f.Tools); n > 0 {
		v.state, v.tool, v.why = status.Executing, f.Tools[n-1], whyExecuting
	} else if f.Turn.Compacting {
		v.why = whyCompacting
	}
	if n := len(f.Requests); n > 0 && !f.logs.Unattended {
		if answer, ok := f.settled[f.Requests[n-1].ID]; ok {
			v.source, v.why = answer.Source, whyAnswered
		}
	}
	if f.logs.MissesCancel && f.screen.State.Light() != status.Working {
		v.blind = whyCancelUntold
	} else if f.logs.MissesRequest {
		v.blind = whyRequestUntold
	}
	return v
}

// subagentsRun reports whether work goes on in the background of a finished turn.
func (f facts) subagentsRun(c *clock) bool {
	if f.Handback.After(f.Turn.Closed) && !c.waited(f.Handback, handbackLag) {
		return true
	}
	// A subagent that fails or is stopped may never fire its own end.
	running := slices.ContainsFunc(f.Subagents, func(id string) bool {
		one, since := f, f.Turn.Active
		if _, own := f.subagents[id]; own {
			since = time.Time{} // its own status holds whatever the parent has done since
		}
		one.own = f.ownStatusOf(id)
		return !one.saysIdleSince(since, c)
	})
	return running && !f.runnerGone && !f.lapsed(c, len(f.Tools) == 0)
}

// busyAfterEnd reports whether the agent's status says busy although a hook ended the
// turn, as with a queued prompt or the user's own Stop hook.
func (f facts) busyAfterEnd(end verdict, c *clock) bool {
	switch f.own.State.Light() {
	case status.Working:
		return f.own.Since.Sub(end.since) < lateWorkLag || c.waited(f.own.Since, shortestWork)
	case status.Waiting: // a new request that awaits its hook, unless it is left from before the end
		return f.own.Since.After(end.since)
	default:
		return false
	}
}
