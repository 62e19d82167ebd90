package sessions

import (
	"cmp"
	"time"

	"agentlight/hooks"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/statusd/internal/resolve"
)

// evidenceOf gathers what package resolve needs to decide an entry's row.
func (t *Table) evidenceOf(e *entry, now time.Time) resolve.Evidence {
	if e.result.Held {
		e.heldUntil = now
	}
	mark := t.markOf(e)
	in := resolve.Evidence{
		ID: e.id, Logs: e.logs.Logs,
		Mark: resolve.Mark{
			Seen: mark.Seen, Alias: mark.Alias, LookedAt: mark.LookedAt.Time(), SnoozedUntil: mark.SnoozedUntil.Time(),
			Dismissed: resolve.Dismissal{State: mark.Dismissed.State, Episode: mark.Dismissed.Episode, At: mark.Dismissed.At.Time()},
		},
		Answers: e.result.Answers, Open: e.result.Open, StopHook: e.stopHook, AnnouncedUntil: e.announcedUntil, HeldUntil: e.heldUntil,
		ChildWorks: len(e.children) > 0, ChildStarted: e.childStarted, Typed: later(e.typed, mark.TypedAt.Time()),
	}
	if e.record() == nil && len(e.observed) == 0 { // an id is a short hash, which a host could aim at a row of this machine
		in.Remote = e.remote
	}
	if r := e.record(); r != nil {
		in.Record, in.Gone, in.RunnerGone = recordInput(r), t.gone(r), r.Runner.PID != 0 && !t.alive(r.Runner)
		in.Gone, in.MayBeGone = in.Gone || t.sandboxEnded(e), t.mayBeGone(r)
	}
	for _, file := range e.observed {
		o := *file.Observation
		o.AgentName = cmp.Or(titleOf(o.Agent), o.AgentName)
		if file.foreign {
			o.Process = proc.ID{}
		}
		in.Observations = append(in.Observations, o)
	}
	var folder string
	if !in.Over() {
		folder = in.Folder()
		if pid := in.Process().PID; pid != 0 {
			info, _ := t.stats.Stat(pid)
			in.Suspended, in.HasTerminal = info.Stopped, info.Foreground != 0
		}
		if pid := in.Logs.Client().PID; pid != 0 {
			in.ClientPane = pane.FromEnv(t.Processes.Getenv(pid))
		}
	}
	in.Repository = t.followRepository(e, folder)
	in.ClockChanges = t.clockChanges(e, in, now)
	return in
}

// titleOf is "Claude Code" for "claude", and empty for an agent that has no hooks.
func titleOf(name string) string {
	agent, _ := hooks.Find(name)
	return agent.Title
}

func recordInput(r *hooks.Record) *resolve.Record {
	turn, report := r.Turn, r.Report
	agent, _ := hooks.Find(r.Agent)
	in := &resolve.Record{
		Agent: r.Agent, AgentName: agent.Title, Session: r.Session, Cwd: r.Cwd, Name: r.Name, Context: resolve.Context(r.Context),
		Process: r.Process, Watched: r.Process.PID != 0 || len(r.Candidates) > 0, Pane: r.Pane, Headless: r.Headless, Lapses: r.Lapses,
		Started: r.Started.Time(), Updated: r.Updated.Time(), Ended: r.Ended,
		Turn: resolve.Turn{
			Opened: turn.Opened.Time(), Active: turn.Active.Time(), Closed: turn.Closed.Time(),
			Outcome: turn.Outcome, Cause: turn.Cause, ResetsAt: turn.ResetsAt.Time(), Compacting: turn.Compacting, Refused: turn.Refused,
			Retry: resolve.Retry{Since: turn.Limited.Time(), Next: turn.Retried.Time()}, Resumed: turn.Resumed.Time(),
		},
		TellsAnswers: agent.TellsAnswers, Rested: r.Rested.Time(),
		Answered: r.Answered.Time(), Subagents: r.Subagents, Handback: r.Handback.Time(), Noticed: r.Noticed.Time(),
		Report: resolve.Report{State: report.State, Kind: report.Kind, Since: report.Since.Time(), ResetsAt: report.ResetsAt.Time()},
	}
	for _, call := range r.Calls {
		in.Tools = append(in.Tools, call.Tool)
	}
	for _, q := range r.Requests {
		in.Requests = append(in.Requests, requestInput(q))
	}
	if agent.UnorderedTools {
		for _, q := range r.Unclaimed {
			in.Doubtful = append(in.Doubtful, requestInput(q))
		}
	}
	for _, q := range r.Past {
		in.Past = append(in.Past, requestInput(q))
	}
	return in
}

func requestInput(q hooks.Request) resolve.Request {
	return resolve.Request{
		ID: q.ID, Episode: q.Episode(), At: q.At.Time(), Kind: q.Kind, Tool: q.Tool, Actor: q.Actor, Left: q.Left.Time(), Dropped: q.Dropped,
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
