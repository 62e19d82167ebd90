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
	side         agentlogs.Reading
	runnerGone   bool
	settled      map[string]agentlogs.Answer
	// word is the agent's own latest word on what it is doing: its status file,
	// its daemon or OSC 7501. Its State is empty if there is none.
	word evidence.Observation
	// helpers holds the same for single subagents, by their ids.
	helpers map[string]evidence.Observation
	// screen is what someone else makes of the terminal.
	screen evidence.Observation
	all    []evidence.Observation
}

func gather(e Evidence) facts {
	f := facts{side: e.Side, runnerGone: e.RunnerGone}
	if e.Record != nil {
		f.Record = *e.Record
	}
	if level := e.Side.Level; level.State != "" {
		f.all = append(f.all, evidence.Observation{Source: status.FromSide, State: level.State, Kind: level.Kind, Since: level.Since})
	}
	for _, s := range e.Sightings {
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
			f.word = newer(f.word, s)
		default:
			f.screen = newer(f.screen, s)
		}
		if s.Source == status.FromOSC {
			osc = newer(osc, s)
		}
	}
	if osc.State != "" {
		// The others cannot tell how a turn ended, only that it did.
		if f.word.State == status.Idle && osc.State.Light() == status.Stopped {
			f.word = osc
		}
		// It outranks the screen, which can only say more of a failure.
		if osc.State != status.Error || f.screen.State != status.Limited {
			f.screen = evidence.Observation{}
		}
	}
	return f
}

func newer(a, b evidence.Observation) evidence.Observation {
	if a.State == "" || b.Since.After(a.Since) {
		return b
	}
	return a
}

// wordOn returns the word that covers an actor. A daemon speaks of each thread
// apart; every other source speaks of the whole session.
func (f facts) wordOn(actor string) evidence.Observation {
	if own, ok := f.helpers[actor]; ok || actor != "" && f.word.Source == status.FromSocket {
		return own
	}
	return f.word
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

// sighted takes a sighting at its word.
func sighted(s evidence.Observation) verdict {
	v := verdict{
		state: s.State, since: s.Since, source: s.Source, rule: s.Rule, why: s.Why,
		ran: time.Duration(s.RanSeconds) * time.Second,
	}
	own := s.Source == status.FromOSC || s.Source == status.FromSide || s.Source == status.FromSocket
	usual := whyOnScreen(s.State)
	switch light := s.State.Light(); light {
	case status.Waiting:
		if v.kind, v.episode = status.Permission, episode("request", s.Since); s.Kind.Valid() {
			v.kind = s.Kind
		}
		if own {
			usual = whyAsked(v.kind)
		}
	case status.Stopped:
		if v.episode = episode("stop", s.Since); own {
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
