// Package resolve is the one place that decides a session's state: a pure
// function of evidence and a clock.
package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
)

// Evidence is all that is known of one row.
type Evidence struct {
	ID string
	// Record is nil for a program that only a terminal has seen.
	Record       *hooks.Record
	Logs         agentlogs.Observations
	Observations []evidence.Observation
	// Remote is the row as another machine resolved it. Only marks apply to it.
	Remote *status.Session
	// Gone means that the session's process has ended, and RunnerGone the one that ran its tools.
	Gone, RunnerGone bool
	// Suspended means that the session's process is stopped, as by Ctrl-Z.
	Suspended bool
	// StopHook is what is known of the user's own stop hooks.
	StopHook StopHook
	// Told is the time up to which a row that has left accounted for the observations.
	Told time.Time
	// HeldUntil is when a finish was last seen held back.
	HeldUntil time.Time
	Mark      evidence.Mark
	Answers   map[string]agentlogs.Answer // from the last Result
	Jumps     []evidence.Jump             // of the clock, oldest first
}

// StopHook describes hooks that run beside ours at a stop, and may send the agent back to work.
type StopHook struct {
	Possible bool // one may be about to start
	Running  bool
	Ended    time.Time
}

// Options are the settings that bear on a row.
type Options struct {
	StoppedFor   time.Duration
	HideHeadless bool
	Presence     evidence.Presence
}

// Result is a row, if there is one.
type Result struct {
	Session status.Session // its Name is empty if nobody has named it
	Shown   bool
	// Over means that the session has ended, and is not merely hidden.
	Over bool
	// Held means that the turn has ended by its hooks, and the agent may yet go on.
	Held bool
	// Next is when the passing of time alone may change the result. It is zero if it cannot.
	Next time.Time
	// Answers is for the next Evidence: the observation that settled a request may be replaced by then.
	Answers map[string]agentlogs.Answer
}

// The age limits of a session whose end cannot be observed.
const (
	forgetUnwatched = 24 * time.Hour // no process is known
	forgetLapsing   = 12 * time.Hour // the process is an editor that outlives its chats
)

// Resolve decides one row.
func Resolve(e Evidence, o Options, now time.Time) Result {
	if len(e.Jumps) > 0 {
		return resolveAcrossJumps(e, o, now)
	}
	c := &clock{now: now}
	var s status.Session
	var answers map[string]agentlogs.Answer
	var held bool
	switch r := e.Record; {
	case e.Remote != nil:
		s = *e.Remote
	case r != nil && (e.Gone || forgotten(*r, c)), (r == nil || r.Ended) && len(e.Observations) == 0:
		return Result{Over: true}
	default:
		s = identify(e)
		f := gather(e)
		f.settled = f.answers(e.Answers, c)
		answers = f.settled
		v := f.decide(c)
		if e.Logs.Joined || e.Logs.Left && v.state.Light() != status.Working && v.state != status.AwaitingInput {
			return Result{Next: c.next}
		}
		if e.Suspended && v.state.Light() == status.Working {
			v = verdict{state: status.Idle, since: v.since, source: status.FromProcess, why: whySuspended}
		}
		held = v.held
		v.fill(&s)
	}
	if s.Headless && o.HideHeadless {
		return Result{Next: c.next}
	}
	applyMarks(&s, e.Mark, o, c)
	return Result{Session: s, Shown: true, Held: held, Next: c.next, Answers: answers}
}

func forgotten(r hooks.Record, c *clock) bool {
	switch {
	case r.Process.PID == 0 && len(r.Candidates) == 0:
		return c.passed(r.Updated.Time(), forgetUnwatched)
	case r.Lapses:
		return c.passed(r.Updated.Time(), forgetLapsing)
	}
	return false
}

const maxName = 80

// identify fills in who and where the session is.
func identify(e Evidence) status.Session {
	s := status.Session{ID: e.ID}
	if r := e.Record; r != nil {
		s.Agent, s.Cwd, s.Process, s.Pane, s.Headless = r.Agent, r.Cwd, r.Process, r.Pane, r.Headless || e.Logs.Detached
		s.NoticedAt = r.Noticed.Time()
	}
	for _, seen := range e.Observations {
		s.Agent, s.AgentName = cmp.Or(s.Agent, seen.Agent), cmp.Or(s.AgentName, seen.AgentName)
		s.Cwd, s.Process = cmp.Or(s.Cwd, seen.Cwd), cmp.Or(s.Process, seen.Process)
		if len(s.Pane) == 0 {
			s.Pane = seen.Pane
		}
	}
	s.Agent, s.PID = text.Clean(s.Agent, maxName), s.Process.PID
	s.AgentName = text.Clean(cmp.Or(titles[s.Agent], s.AgentName, s.Agent), maxName)
	if s.Cwd != "" {
		s.Project = text.Clean(folderName(s.Cwd), maxName)
	}
	if r := e.Record; r != nil && r.Reported() { // a script's id is a name that its author chose
		s.Alias = text.Clean(r.Session, maxName)
	}
	s.Project = cmp.Or(s.Project, s.AgentName)
	s.Name = cmp.Or(s.Alias, text.Clean(e.Logs.Name, maxName))
	return s
}

// folderName splits at a backslash only in a Windows path: elsewhere it can be part of a name.
func folderName(dir string) string {
	if !strings.HasPrefix(dir, "/") {
		dir = strings.ReplaceAll(dir, `\`, "/")
	}
	return path.Base(dir)
}

var titles = func() map[string]string {
	titles := map[string]string{}
	for _, agent := range hooks.Agents() {
		titles[agent.Name] = agent.Title
	}
	return titles
}()

// applyMarks adds what the user and the passing of time have done to a row.
func applyMarks(s *status.Session, mark evidence.Mark, o Options, c *clock) {
	alias := text.Clean(mark.Alias, maxName)
	s.Alias, s.Name = cmp.Or(alias, s.Alias), cmp.Or(alias, s.Name, s.Alias)
	if looked := mark.LookedAt.Time(); looked.After(s.LookedAt) {
		s.LookedAt = looked
	}
	if until := evidence.Quiet(mark.SnoozedUntil, c.now); !until.IsZero() {
		s.SnoozedUntil = until
		c.wakeAt(until)
	}
	if s.State.Light() != status.Stopped {
		return
	}
	looked := mark.Seen != "" && mark.Seen == s.Episode
	switch {
	case s.State == status.Limited && !s.ResetsAt.IsZero() && c.passed(s.ResetsAt, 0):
		verdict{state: status.Idle, since: s.ResetsAt, source: s.Source, why: whyReset}.fill(s)
	case s.State == status.Done && looked:
		verdict{state: status.Idle, since: s.Since, source: s.Source, why: whySeen}.fill(s)
	case looked || s.Seen || faded(s.Since, o, c):
		s.Seen, s.Light = true, status.Off
	}
}

// faded reports whether a stop has driven the light for long enough. None fades
// while the user is away, and on their return its time starts again.
func faded(since time.Time, o Options, c *clock) bool {
	return since.Before(o.Presence.FadedBefore) || !o.Presence.Away && c.passed(latest(since, o.Presence.Back), o.StoppedFor)
}

// verdict is a state with its grounds.
type verdict struct {
	state    status.State
	kind     status.Kind
	tool     string
	since    time.Time
	source   status.Source
	why      string
	rule     string
	episode  string
	cause    status.Cause
	resetsAt time.Time
	ran      time.Duration
	held     bool            // see Result.Held
	agree    []status.Source // other sources that see the same
}

func (v verdict) fill(s *status.Session) {
	s.State, s.Light, s.Kind, s.Tool = v.state, v.state.Light(), v.kind, text.Clean(v.tool, maxName)
	s.Since, s.ResetsAt, s.Cause = wholeMillis(v.since), wholeMillis(v.resetsAt), v.cause
	s.Source, s.Why, s.Rule = v.source, text.Clean(v.why, 200), text.Clean(v.rule, maxName)
	s.Episode, s.RanSeconds, s.Sources, s.Seen = v.episode, int(max(v.ran, 0)/time.Second), nil, false
	if v.episode != "" {
		s.Sources = []status.Source{v.source}
		for _, source := range v.agree {
			if !slices.Contains(s.Sources, source) {
				s.Sources = append(s.Sources, source)
			}
		}
	}
}

func wholeMillis(t time.Time) time.Time { return hooks.MillisOf(t).Time() }
