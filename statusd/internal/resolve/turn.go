package resolve

import (
	"cmp"
	"slices"
	"time"

	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
)

const (
	// hookFirst is how long an idle status waits for the hook that says why the
	// turn ended. It also bridges the dip as a subagent hands back.
	hookFirst = 250 * time.Millisecond
	// statusLag is how long after a prompt the agent's status may still be that of the turn before.
	statusLag = 800 * time.Millisecond
	// handbackLag is the wait for the turn that follows the last subagent's end.
	handbackLag = time.Second
	// blip is how long work with no hook must last to count: a slash command is briefly busy too.
	blip = 400 * time.Millisecond
	// sameEnd is how long after a turn's end the agent's word of work may still be of that turn.
	sameEnd = time.Second
	// screenLag is how long after a hook the screen's account of the same moment may come.
	screenLag = 2 * time.Second
	// resumeLag is the wait for the turn that a stop hook asked for.
	resumeLag = 1500 * time.Millisecond
	// refusedAfter is how long after a prompt a screen may stay at rest before the prompt counts as refused.
	refusedAfter = 15 * time.Second
	// lapseAfter ends work that may have stopped with no event.
	lapseAfter = 30 * time.Minute
)

func (f facts) decide(c *clock) verdict {
	if f.Reported() {
		return f.reported()
	}
	if v, ok := f.waiting(c); ok {
		return v
	}
	if f.Turn.Active == 0 {
		return f.withoutTurn(c)
	}
	v, ended := f.end(c)
	switch {
	case !ended:
		v = f.working()
	case v.state == status.Done && f.subagentsRun(c):
		v = verdict{state: status.Executing, since: f.began(), source: status.FromHook, why: whySubagents}
	case f.goesOn(v, c):
		v = verdict{state: status.Thinking, since: f.began(), source: f.own.Source, why: whyStillBusy, held: true}
	case v.state == status.Done && f.mayGoOn(v, c):
		v = verdict{state: status.Thinking, since: f.began(), source: v.source, why: whyMayGoOn, held: true}
	case v.state == status.Done && f.hadClosingDialog():
		v.state, v.why = status.Idle, whyDismissed
	case v.state == status.Done && f.heldUntil.Sub(v.since) > time.Minute:
		v.since = f.heldUntil // or it would count as old news
	}
	// A limit dialog fires no hook, and a failure's hook may not name the limit.
	if f.screen.State == status.Limited && f.screen.Since.After(f.Turn.Active.Time()) &&
		(v.state.Light() == status.Working || v.state == status.Error) {
		v = verdictFrom(f.screen)
	}
	if v.state.Light() == status.Stopped {
		// Whichever source tells of it, the end of one turn is one episode.
		v.episode, v.agree = episode("stop", f.Turn.Active.Time()), f.agreeing(v.state)
		if f.Turn.Opened != 0 {
			v.ran = v.since.Sub(f.Turn.Opened.Time())
		}
	}
	if v.state == status.Error && f.Turn.Cause.Valid() {
		v.cause = f.Turn.Cause
	} else if v.state == status.Error && !f.logs.End.At.Before(f.Turn.Active.Time()) {
		v.cause = f.logs.End.Cause
	}
	if v.state == status.Limited {
		v.resetsAt = f.Turn.ResetsAt.Time()
		if f.logs.ResetsAt.After(v.since) {
			v.resetsAt = f.logs.ResetsAt
		}
	}
	return v
}

// mayGoOn reports whether something other than the user may start the next turn.
func (f facts) mayGoOn(end verdict, c *clock) bool {
	hook := f.stopHook
	return f.logs.Hold > 0 && !f.runnerGone && !f.restsSince(end.since, c) && !c.waited(end.since, f.logs.Hold) ||
		hook.Running && !c.waited(end.since, agentlogs.StopHookLimit) ||
		hook.Ended.After(end.since) && !c.waited(hook.Ended, resumeLag) ||
		hook.Possible && !c.waited(end.since, hookFirst)
}

// restsSince reports whether the agent has itself said that it is idle, for longer than between two turns.
func (f facts) restsSince(t time.Time, c *clock) bool {
	return f.atRest(t, c) && c.waited(f.own.Since, 2*resumeLag)
}

func (f facts) hadClosingDialog() bool {
	asks, _ := f.closingDialog()
	return asks.State != ""
}

func (f facts) began() time.Time { return cmp.Or(f.Turn.Opened, f.Turn.Active).Time() }

func (f facts) reported() verdict {
	r := f.Report
	v := verdict{state: status.Idle, since: r.Since.Time(), source: status.FromReport, why: whyReported}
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
		v.episode, v.resetsAt = episode("stop", v.since), r.ResetsAt.Time()
		if f.Turn.Opened != 0 {
			v.ran = v.since.Sub(f.Turn.Opened.Time())
		}
	case status.Working, status.Off:
	}
	return v
}

// withoutTurn decides where no hook has seen a turn.
func (f facts) withoutTurn(c *clock) verdict {
	switch {
	case f.own.State == status.AwaitingInput: // held back for its hook
		f.own.State = status.Thinking
	case f.own.Source == status.FromSide && f.own.State == status.Thinking &&
		!f.own.Since.Equal(f.logs.Answered) && !c.waited(f.own.Since, blip):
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
		return verdict{state: status.Idle, since: f.Updated.Time(), source: status.FromHook, why: whyClosed}
	case f.Updated != 0:
		return verdict{state: status.Idle, since: f.Started.Time(), source: status.FromHook, why: whyNew}
	case f.own.State != "":
		return verdictFrom(f.own)
	case f.screen.State == status.Idle:
		return verdictFrom(f.screen)
	}
	return verdict{state: status.Idle, since: f.Started.Time(), source: status.FromSide, why: whyNew}
}

// end returns how the hooks' last turn ended, if it has. A screen cannot end it.
func (f facts) end(c *clock) (verdict, bool) {
	turn, active := f.Turn, f.Turn.Active.Time()
	ended := func(state status.State, at time.Time, source status.Source) (verdict, bool) {
		v := verdict{state: state, since: at, source: source, why: whyEnded(state)}
		if state == status.Done {
			v.since = latest(at, f.Handback.Time())
		} else if state == status.Idle && turn.Compacting {
			v.why = whyCompacted
		}
		return v, true
	}
	logged := f.logs.End
	inLog := logged.State != "" && !logged.At.Before(active)
	switch {
	case !turn.Open() && inLog && logged.State != turn.Outcome && turn.Outcome != status.Idle:
		// A failed or cancelled turn can end in an ordinary stop event.
		return ended(logged.State, logged.At, status.FromSide)
	case !turn.Open() && turn.Outcome.Light() == status.Stopped:
		return ended(turn.Outcome, turn.Closed.Time(), status.FromHook)
	case !turn.Open():
		return ended(status.Idle, turn.Closed.Time(), status.FromHook)
	case turn.Refused: // should the turn go on after all, its next event says so
		return ended(status.Idle, f.Answered.Time(), status.FromHook)
	case inLog:
		return ended(logged.State, logged.At, status.FromSide)
	case f.atRest(active, c) && c.waited(active, statusLag):
		return ended(f.own.State, f.own.Since, f.own.Source)
	case f.runnerGone:
		return verdict{state: status.Idle, since: f.Updated.Time(), source: status.FromProcess, why: whyRunnerGone}, true
	case f.Lapses && f.neverStarted(c):
		return verdict{state: status.Idle, since: active, source: f.screen.Source, why: whyRefused}, true
	case f.lapsed(c, f.Lapses || turn.Compacting):
		return verdict{state: status.Idle, since: f.Updated.Time(), source: status.FromHook, why: whyLapsed}, true
	}
	return verdict{}, false
}

// neverStarted reports a prompt after which no hook came and the screen stayed at its input line.
func (f facts) neverStarted(c *clock) bool {
	light := f.screen.State.Light()
	return f.Updated == f.Turn.Opened && f.screen.Rule != "" && (light == status.Off || light == status.Stopped) &&
		f.screen.Since.Before(f.Turn.Opened.Time()) && c.passed(f.Turn.Opened.Time(), refusedAfter)
}

// atRest reports whether the agent has said, since t, that it does not work.
func (f facts) atRest(t time.Time, c *clock) bool {
	light := f.own.State.Light()
	return f.own.State != "" && (light == status.Off || light == status.Stopped) &&
		f.own.Since.After(t) && c.waited(f.own.Since, hookFirst)
}

// lapsed reports a long silence where no event would tell of an end, and nothing else shows work.
func (f facts) lapsed(c *clock, applies bool) bool {
	return applies && f.own.State.Light() != status.Working && f.screen.State.Light() != status.Working &&
		c.passed(latest(f.Updated.Time(), f.logs.Answered), lapseAfter)
}

func (f facts) working() verdict {
	v := verdict{state: status.Thinking, since: f.began(), source: status.FromHook, why: whyThinking}
	if n := len(f.Calls); n > 0 {
		v.state, v.tool, v.why = status.Executing, f.Calls[n-1].Tool, whyExecuting
	} else if f.Turn.Compacting {
		v.why = whyCompacting
	}
	if n := len(f.Requests); n > 0 && !f.logs.Unattended {
		if answer, ok := f.settled[f.Requests[n-1].ID]; ok {
			v.source, v.why = answer.Source, whyAnswered
		}
	}
	return v
}

// subagentsRun reports whether work goes on in the background of a finished turn.
func (f facts) subagentsRun(c *clock) bool {
	if f.Handback > f.Turn.Closed && !c.waited(f.Handback.Time(), handbackLag) {
		return true
	}
	// A subagent that fails or is stopped may never fire its own end.
	running := slices.ContainsFunc(f.Subagents, func(id string) bool {
		one, since := f, f.Turn.Active.Time()
		if _, own := f.helpers[id]; own {
			since = time.Time{} // its own status holds whatever the parent has done since
		}
		one.own = f.ownFor(id)
		return !one.atRest(since, c)
	})
	return running && !f.runnerGone && !f.lapsed(c, len(f.Calls) == 0)
}

// goesOn reports whether the agent's status says busy although a hook ended the
// turn, as with a queued prompt or the user's own Stop hook.
func (f facts) goesOn(end verdict, c *clock) bool {
	switch f.own.State.Light() {
	case status.Working:
		return f.own.Since.Sub(end.since) < sameEnd || c.waited(f.own.Since, blip)
	case status.Waiting: // held back for its hook, unless it is left from before the end
		return f.own.Since.After(end.since)
	default:
		return false
	}
}
