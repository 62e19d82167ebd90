package resolve

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"agentlight/internal/status"
)

// facts is the evidence, with the observations sorted by the kind of their source.
type facts struct {
	Record       // empty if there is none
	logs         Logs
	runnerGone   bool
	childWorks   bool
	childStarted time.Time
	stopHook     StopHook
	heldUntil    time.Time
	settled      map[string]Answer // the hooks' requests that another source saw answered
	// own is the latest observation that the agent itself gave: by its status file,
	// its daemon or OSC 7501. Its State is empty if there is none.
	own Observation
	// subagents holds the same for single subagents, by their ids.
	subagents map[string]Observation
	// screen is the latest observation made by reading the terminal.
	screen Observation
	all    []Observation
}

func gather(e Evidence) facts {
	f := facts{
		logs: e.Logs, runnerGone: e.RunnerGone, childWorks: e.ChildWorks, childStarted: e.ChildStarted,
		stopHook: e.StopHook, heldUntil: e.HeldUntil,
	}
	if e.Record != nil {
		f.Record = *e.Record
		f.addLoggedTurn()
	}
	if logged := e.Logs.Subagents; logged != nil {
		f.Subagents, f.Handback = logged.Running, latest(f.Handback, logged.Handback)
	}
	if o := e.Logs.Current; o.State != "" {
		f.all = append(f.all, Observation{Source: status.FromSide, State: o.State, Kind: o.Kind, Since: o.Since})
	}
	for _, s := range e.Observations {
		if f.arrivedAfterTurn(s) {
			continue
		}
		if s.State.Light() == status.Stopped && (!s.Since.After(e.AnnouncedUntil) || f.stoppedWithoutTurn(s)) {
			s.State, s.RanSeconds = status.Idle, 0
		}
		i := slices.IndexFunc(f.Subagents, func(id string) bool { return status.ID(f.Agent, id) == s.Session })
		if i < 0 && s.State.Valid() {
			f.all = append(f.all, s)
		} else if i >= 0 {
			if f.subagents == nil {
				f.subagents = map[string]Observation{}
			}
			f.subagents[f.Subagents[i]] = s
		}
	}
	var osc Observation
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
		// A status file or a daemon cannot tell how a turn ended, only that it did.
		if f.own.State == status.Idle && osc.State.Light() == status.Stopped {
			f.own = osc
		}
		// OSC 7501 outranks the screen, except where the screen shows that a failure is a limit.
		if osc.State != status.Error || f.screen.State != status.Limited {
			f.screen = Observation{}
		}
	}
	return f
}

// addLoggedTurn opens a turn that the agent began by itself, with no hook.
func (f *facts) addLoggedTurn() {
	began, chained := f.logs.Began, f.logs.Chained
	if !f.Updated.IsZero() && began.After(latest(f.Started, f.Turn.Active, f.Turn.Closed)) {
		f.Turn = Turn{Opened: began, Active: began}
		if f.Rested.After(began) { // with no stop before it, so it was interrupted
			f.Turn.Closed, f.Turn.Outcome = f.Rested, status.Idle
		}
	}
	if chained.After(f.Started) && !chained.After(f.Turn.Active) {
		f.Turn.Opened = chained
	}
}

// arrivedAfterTurn is true when an agent's daemon says "working" or "waiting" of a turn that has already
// ended. Its status is relayed and can be late. A new turn would show in a hook or the log as well.
func (f facts) arrivedAfterTurn(s Observation) bool {
	ended := f.logs.End.At
	if f.Turn.Outcome != status.Done { // after a stop hook the turn may yet go on
		ended = latest(ended, f.Turn.Closed)
	}
	if s.Source != status.FromSocket || s.Session != status.ID(f.Agent, f.Session) || ended.Before(f.Turn.Active) {
		return false
	}
	return s.State.Light() == status.Working && s.Since.Sub(ended) < lateWorkLag || s.State == status.AwaitingInput && s.Since.Before(ended)
}

// stoppedWithoutTurn is true when the terminal shows a stop but no hook saw a prompt: the stop is
// left from an earlier session, or followed the spinner of a start-up or of /clear.
func (f facts) stoppedWithoutTurn(s Observation) bool {
	if f.Updated.IsZero() || !f.Turn.Active.IsZero() {
		return false
	}
	if s.State != status.Done {
		return !s.Since.After(f.Updated)
	}
	hooksWouldKnow := s.Source == status.FromScreen && !f.Ended && !f.Lapses
	began := s.Since.Add(-time.Duration(s.RanSeconds) * time.Second)
	return hooksWouldKnow || began.Sub(f.Updated) < screenLag
}

func newer(a, b Observation) Observation {
	if a.State == "" || b.Since.After(a.Since) {
		return b
	}
	return a
}

// ownStatusOf returns what the agent says of a subagent, or for "" of the main thread. A daemon reports each
// thread apart; every other source reports the whole session.
func (f facts) ownStatusOf(actor string) Observation {
	if own, ok := f.subagents[actor]; ok || actor != "" && f.own.Source == status.FromSocket {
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
func verdictFrom(s Observation) verdict {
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
