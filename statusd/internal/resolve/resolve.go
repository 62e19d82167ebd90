// Package resolve is the one place that decides a session's state: a pure
// function of evidence and a clock. It owns its input types, and does no I/O.
package resolve

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// Result is a row, if there is one.
type Result struct {
	Session status.Session // two rows may still have the same Name
	Shown   bool
	// Dismissed means that Session is not shown only because the user has hidden it.
	Dismissed bool
	// Over means that the session has ended, and is not merely hidden.
	Over bool
	// Held means that the turn has ended by its hooks, and the agent may yet go on.
	Held bool
	// Active means that a turn runs or a request is open, even if the row is hidden as another agent's tool.
	Active bool
	// Suspended means that the session would be working if its process were not stopped.
	Suspended bool
	// NeedsOrigin means that Evidence.Origin is missing and could hide the row.
	// It costs several reads, so the caller looks it up only then, and resolves again.
	NeedsOrigin bool
	// AwaitsKeyAfter is set if a key in the session's terminal after this time would make the row unsure.
	// Only then does the caller watch for one, and fill in Evidence.Typed.
	AwaitsKeyAfter time.Time
	// Next is when the passing of time alone may change the result. It is zero if it cannot.
	Next time.Time
	// Answers is for the next Evidence: the observation that settled a request may be replaced by then.
	Answers map[string]Answer
	// Open is for the next Evidence too. It lists the ids of the hooks' requests that count as open.
	Open []string
}

// The age limits of a session whose end cannot be observed.
const (
	forgetUnwatched = 24 * time.Hour // no process is known
	forgetLapsing   = 12 * time.Hour // the process is an editor that outlives its chats
)

// Resolve decides one row.
func Resolve(e Evidence, o Options, now time.Time) Result {
	if len(e.ClockChanges) > 0 {
		return resolveOnFirstClock(e, o, now)
	}
	c := &clock{now: now}
	var result Result
	s := &result.Session
	switch {
	case e.Remote != nil:
		*s = *e.Remote
	case e.Over(), e.Record != nil && forgotten(*e.Record, c):
		return Result{Over: true}
	default:
		*s = identify(e)
		f := gather(e)
		f.settleLateHooks(e.Open, c)
		f.settled = f.answers(e.Answers, c)
		v := f.decide(c)
		onlyStarting := !e.Logs.Starting.IsZero() && len(e.Observations) == 0 && !active(v.state)
		if onlyStarting || e.Logs.Joined || e.Logs.Left && !active(v.state) {
			return Result{Next: c.next}
		}
		// A session that runs elsewhere works on while its client is stopped.
		if e.Suspended && !e.Logs.Steered && v.state.Light() == status.Working {
			v = verdict{state: status.Idle, since: v.since, source: status.FromProcess, why: whySuspended}
			result.Suspended = true
		}
		if e.MayBeGone && active(v.state) {
			v = verdict{state: status.Idle, since: v.since, source: status.FromProcess, why: whyTerminalUntold, unsure: true}
		}
		result.AwaitsKeyAfter = v.doubt(e, c)
		result.Held, result.Answers, result.Open = v.held, f.settled, f.openRequests()
		v.fill(s)
	}
	if s.Headless && o.HideHeadless {
		return Result{Next: c.next}
	}
	applyMarks(s, e.Mark, o, c)
	result.Shown, result.Active, result.Next = true, active(s.State), c.next
	if mayBeAgentsTool(e, s.State) {
		result.NeedsOrigin = e.Origin == nil
		if e.Origin != nil && (e.Origin.InheritsSession || e.Origin.BelowAgent && e.Record.Headless) {
			result.Shown, result.Session = false, status.Session{}
		}
	}
	if result.Shown && stillDismissed(e, *s) {
		result.Shown, result.Dismissed = false, true
	}
	return result
}

// stillDismissed is true while the row is as the user hid it. Work has no episode, and comes
// back to the same state after each tool, so there any later event shows the row for good.
func stillDismissed(e Evidence, s status.Session) bool {
	was := e.Mark.Dismissed
	if s.State != was.State || s.Episode != was.Episode {
		return false
	}
	wentOn := s.Light == status.Working && e.Record != nil && e.Record.Updated.After(was.At)
	return s.Episode != "" || !s.Since.After(was.At) && !wentOn
}

func active(state status.State) bool {
	return state.Light() == status.Working || state == status.AwaitingInput
}

// mayBeAgentsTool is true for a run that gets no row if another agent started it: it is then
// part of that agent's work, and its end is no news. A request always gets a row.
func mayBeAgentsTool(e Evidence, state status.State) bool {
	r := e.Record
	if r == nil || r.reported() || r.Process.PID == 0 || state == status.AwaitingInput {
		return false
	}
	// A run that reads its prompt from a pipe has no flag that makes it headless.
	return r.Headless || !r.Lapses && state.Light() == status.Stopped && !e.HasTerminal && e.Logs.Client().PID == 0
}

// forgotten is true for a session whose end cannot be observed, once it has been silent for too long.
func forgotten(r Record, c *clock) bool {
	switch {
	case !r.Watched:
		return c.passed(r.Updated, forgetUnwatched)
	case r.Lapses:
		return c.passed(r.Updated, forgetLapsing)
	}
	return false
}

const maxName = 80

// identify fills in who and where the session is.
func identify(e Evidence) status.Session {
	s := status.Session{ID: e.ID, Cwd: e.Folder(), Process: e.Process(), Repo: e.Repository.Name, Branch: e.Repository.Branch}
	if r := e.Record; r != nil {
		s.Agent, s.AgentName, s.Pane, s.Headless = r.Agent, r.AgentName, r.Pane, r.Headless || e.Logs.Detached
		s.NoticedAt, s.Name = r.Noticed, r.Name
		describeContext(&s, e.Logs.Context, r.Context)
		if r.reported() { // a script's id is a name that its author chose
			s.Alias = text.Clean(r.Session, maxName)
		}
	}
	for _, seen := range e.Observations {
		s.Agent, s.AgentName = cmp.Or(s.Agent, seen.Agent), cmp.Or(s.AgentName, seen.AgentName)
		if len(s.Pane) == 0 {
			s.Pane = seen.Pane
		}
	}
	if e.Logs.Client().PID != 0 {
		s.Pane = e.ClientPane
	}
	s.Agent, s.PID = text.Clean(s.Agent, maxName), s.Process.PID
	s.AgentName = text.Clean(cmp.Or(s.AgentName, s.Agent), maxName)
	if s.Cwd != "" {
		s.Project = text.Clean(folderName(s.Cwd), maxName)
	}
	s.Project = cmp.Or(s.Project, s.AgentName)
	s.Name = cmp.Or(s.Alias, text.Clean(cmp.Or(e.Logs.Name, s.Name), maxName))
	if e.Repository.IsWorktree { // its folder's name is often made up
		s.Name = cmp.Or(s.Name, s.Repo)
	}
	return s
}

// folderName splits at a backslash only in a Windows path: elsewhere it can be part of a name.
func folderName(dir string) string {
	if !strings.HasPrefix(dir, "/") {
		dir = strings.ReplaceAll(dir, `\`, "/")
	}
	return path.Base(dir)
}

// MaxQuiet is the longest snooze or mute.
const MaxQuiet = 30 * 24 * time.Hour

// QuietUntil returns the end of a snooze or mute that holds now, or else zero.
// An end further off than anyone could have set silences nothing.
func QuietUntil(end, now time.Time) time.Time {
	if end.After(now) && end.Sub(now) <= MaxQuiet+time.Minute {
		return end
	}
	return time.Time{}
}

// applyMarks adds what the user and the passing of time have done to a row.
func applyMarks(s *status.Session, mark Mark, o Options, c *clock) {
	alias := text.Clean(mark.Alias, maxName)
	s.Alias, s.Name = cmp.Or(alias, s.Alias), cmp.Or(alias, s.Name, s.Alias, s.Project)
	s.LookedAt = latest(s.LookedAt, mark.LookedAt)
	if until := QuietUntil(mark.SnoozedUntil, c.now); !until.IsZero() {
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

// verdict is a state with the reason for it.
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
	// blind is set if the user can end this state with no signal, and says what is missing.
	blind  string
	unsure bool
}

func (v verdict) fill(s *status.Session) {
	s.State, s.Light, s.Kind, s.Tool = v.state, v.state.Light(), v.kind, text.Clean(v.tool, maxName)
	s.Since, s.ResetsAt, s.Cause = wholeMillis(v.since), wholeMillis(v.resetsAt), v.cause
	s.Source, s.Why, s.Rule = v.source, text.Clean(v.why, 200), text.Clean(v.rule, maxName)
	s.Episode, s.RanSeconds, s.Sources, s.Seen = v.episode, int(max(v.ran, 0)/time.Second), nil, false
	s.Unsure = v.unsure
	if v.episode != "" {
		s.Sources = []status.Source{v.source}
		for _, source := range v.agree {
			if !slices.Contains(s.Sources, source) {
				s.Sources = append(s.Sources, source)
			}
		}
	}
}

// wholeMillis gives a time the precision and zone of a record's. One that JSON could not write counts as none.
func wholeMillis(t time.Time) time.Time {
	if t.UnixMilli() <= 0 || t.Year() >= 9999 {
		return time.Time{}
	}
	return time.UnixMilli(t.UnixMilli()).UTC()
}
