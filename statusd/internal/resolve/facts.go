package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
)

// facts is the evidence sorted by how far it is trusted.
type facts struct {
	hooks.Record // empty if there is none
	logs         agentlogs.Observations
	runnerGone   bool
	stopHook     StopHook
	heldUntil    time.Time
	settled      map[string]agentlogs.Answer
	// own is the latest observation that the agent itself gave: by its status file,
	// its daemon or OSC 7501. Its State is empty if there is none.
	own evidence.Observation
	// helpers holds the same for single subagents, by their ids.
	helpers map[string]evidence.Observation
	// screen is the latest observation made by reading the terminal.
	screen evidence.Observation
	all    []evidence.Observation
}

func gather(e Evidence) facts {
	f := facts{logs: e.Logs, runnerGone: e.RunnerGone, stopHook: e.StopHook, heldUntil: e.HeldUntil}
	if e.Record != nil {
		f.Record = *e.Record
		f.addLoggedTurn()
	}
	if o := e.Logs.Current; o.State != "" {
		f.all = append(f.all, evidence.Observation{Source: status.FromSide, State: o.State, Kind: o.Kind, Since: o.Since})
	}
	for _, s := range e.Observations {
		if f.isOvertaken(s) {
			continue
		}
		if s.State.Light() == status.Stopped && (!s.Since.After(e.Told) || f.isNoTurnOfTheirs(s)) {
			s.State, s.RanSeconds = status.Idle, 0
		}
		i := slices.IndexFunc(f.Subagents, func(id string) bool { return status.ID(f.Agent, id) == s.Session })
		if i < 0 && s.State.Valid() {
			f.all = append(f.all, s)
		} else if i >= 0 {
			if f.helpers == nil {
				f.helpers = map[string]evidence.Observation{}
			}
			f.helpers[f.Subagents[i]] = s
		}
	}
	var osc evidence.Observation
	for _, s := range f.all {
		switch s.Source {
		case status.FromOSC, status.FromSide, status.FromSocket:
			f.own = newer(f.own, s)
		default:
			f.screen = newer(f.screen, s)
		}
		if s.Source == status.FromOSC {
			osc = newer(osc, s)
		}
	}
	if osc.State != "" {
		// The others cannot tell how a turn ended, only that it did.
		if f.own.State == status.Idle && osc.State.Light() == status.Stopped {
			f.own = osc
		}
		// OSC 7501 outranks the screen, except where the screen shows that a failure is a limit.
		if osc.State != status.Error || f.screen.State != status.Limited {
			f.screen = evidence.Observation{}
		}
	}
	return f
}

// addLoggedTurn opens a turn that the agent began by itself, with no hook.
func (f *facts) addLoggedTurn() {
	began := hooks.MillisOf(f.logs.Began)
	if f.Updated != 0 && began > max(f.Started, f.Turn.Active, f.Turn.Closed) {
		f.Turn = hooks.Turn{Opened: began, Active: began}
	}
	if chained := hooks.MillisOf(f.logs.Chained); chained > f.Started && chained <= f.Turn.Active {
		f.Turn.Opened = chained
	}
}

// isOvertaken reports a daemon's word of work or a wait in a turn that is over for good. It is
// relayed, so it can come after the end. The daemon's next turn will show in a hook or the log.
func (f facts) isOvertaken(s evidence.Observation) bool {
	ended := f.logs.End.At
	if f.Turn.Outcome != status.Done { // after a stop hook the turn may yet go on
		ended = latest(ended, f.Turn.Closed.Time())
	}
	if s.Source != status.FromSocket || s.Session != status.ID(f.Agent, f.Session) || ended.Before(f.Turn.Active.Time()) {
		return false
	}
	return s.State.Light() == status.Working && s.Since.Sub(ended) < sameEnd || s.State == status.AwaitingInput && s.Since.Before(ended)
}

// isNoTurnOfTheirs reports a stop in a terminal whose hooks know of no turn. It is
// left from before the session began or ended, or is the spinner of /clear or a start-up.
func (f facts) isNoTurnOfTheirs(s evidence.Observation) bool {
	if f.Updated == 0 || f.Turn.Active != 0 {
		return false
	}
	if s.State != status.Done {
		return !s.Since.After(f.Updated.Time())
	}
	hooksWouldKnow := s.Source == status.FromScreen && !f.Ended && !f.Lapses
	began := s.Since.Add(-time.Duration(s.RanSeconds) * time.Second)
	return hooksWouldKnow || began.Sub(f.Updated.Time()) < screenLag
}

func newer(a, b evidence.Observation) evidence.Observation {
	if a.State == "" || b.Since.After(a.Since) {
		return b
	}
	return a
}

// ownFor returns the agent's own observation of an actor. A daemon reports each
// thread apart; every other source reports the whole session.
func (f facts) ownFor(actor string) evidence.Observation {
	if own, ok := f.helpers[actor]; ok || actor != "" && f.own.Source == status.FromSocket {
		return own
	}
	return f.own
}

// agreeing lists the sources that see this state now.
func (f facts) agreeing(state status.State) []status.Source {
	var sources []status.Source
	for _, s := range f.all {
		if s.State == state {
			sources = append(sources, s.Source)
		}
	}
	return sources
}

// verdictFrom turns one observation into a state without consulting other sources.
func verdictFrom(s evidence.Observation) verdict {
	v := verdict{
		state: s.State, since: s.Since, source: s.Source, rule: s.Rule, why: s.Why,
		ran: time.Duration(s.RanSeconds) * time.Second,
	}
	own := s.Source == status.FromOSC || s.Source == status.FromSide || s.Source == status.FromSocket
	usual := whyOnScreen(s.State)
	switch light := s.State.Light(); light {
	case status.Waiting:
		v.kind, v.episode = status.Permission, episode("request", s.Since)
		if s.Kind.Valid() {
			v.kind = s.Kind
		}
		if own {
			usual = whyAsked(v.kind)
		}
	case status.Stopped:
		v.episode = episode("stop", s.Since)
		if own {
			usual = whyEnded(s.State)
		}
	case status.Working, status.Off:
		if own {
			usual = map[status.Light]string{status.Working: whyStillBusy, status.Off: whyAtPrompt}[light]
		}
	}
	v.why = cmp.Or(v.why, usual)
	return v
}

func episode(kind string, t time.Time) string {
	return kind + "-" + strconv.FormatInt(t.UnixMilli(), 36)
}
