package sessions

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// originOf looks for another listed agent that may have started the entry's process as a tool.
func (t *Table) originOf(e *entry) *resolve.Origin {
	r, origin := e.record(), &resolve.Origin{InheritsSession: t.inheritsSession(e)}
	for ancestor := range proc.Ancestors(t.stats, r.Process.PID) {
		if origin.BelowAgent = t.runsAgent(ancestor.ID, r.Agent); origin.BelowAgent {
			break
		}
	}
	return origin
}

// runsAgent reports whether a process has a row, other than as the launcher of the given agent.
func (t *Table) runsAgent(id proc.ID, launched string) bool {
	p := t.processes[id]
	if p == nil {
		return false
	}
	for user := range p.users {
		switch user := user.(type) {
		case *entry:
			// An editor is also above what the user starts in its terminal.
			if r := user.record(); r != nil && !r.Ended && !r.Reported() && (!r.Lapses || r.Turn.Open()) {
				return true
			}
		case *evidenceFile:
			if o := user.Observation; o != nil && o.Process == id && o.Source == status.FromScreen && o.Agent != launched {
				return true
			}
		}
	}
	return false
}

// inheritsSession is true if the environment of the entry's process names another live session.
func (t *Table) inheritsSession(e *entry) bool {
	getenv := t.Processes.Getenv(e.record().Process.PID)
	return slices.ContainsFunc(hooks.Agents(), func(agent hooks.Agent) bool {
		if agent.SessionEnv == "" {
			return false
		}
		parent := t.entries[status.ID(agent.Name, getenv(agent.SessionEnv))]
		if parent == nil || parent == e || parent.record() == nil {
			return false
		}
		r := parent.record()
		return !r.Ended && !t.gone(r) && r.Process != e.record().Process
	})
}

// findStopHooks lists the user's own hooks that run at the end of a turn, and
// notes when the last of them ends.
func (t *Table) findStopHooks(e *entry, now time.Time) []proc.ID {
	// near is how far from our own stop hook, or from the end of another, one may start.
	const near = 5 * time.Second
	// atOnce is how soon after ours a hook is surely a stop hook: some agents send a stop twice.
	const atOnce = 200 * time.Millisecond
	r, before := e.record(), e.stopHook
	e.stopHook.Possible, e.stopHook.Running = false, false
	if r.Turn.Outcome != status.Done || r.Process.PID == 0 {
		return nil
	}
	agent, _ := hooks.Find(r.Agent)
	if agent.HookEnv == "" {
		return nil
	}
	closed := r.Turn.Closed.Time()
	until := closed.Add(near)
	if before.Running {
		e.stopHook.Ended, until = now, now.Add(near)
	} else if gap := r.Updated.Time().Sub(closed); gap > 0 && !before.Ended.After(closed) {
		until = closed.Add(min(near, max(atOnce, gap/2))) // a hook that starts nearer to a later event is that event's
	}
	var running []proc.ID
	for _, child := range t.Processes.Descendants(cmp.Or(r.Runner, r.Process).PID) {
		started := t.Processes.StartedAt(child.ID)
		if !started.After(closed.Add(-near)) || !started.Before(until) {
			continue
		}
		// A process whose variables or command line cannot be read does not count: our own hook has none as it ends.
		getenv, _ := proc.Inherited(t.Processes, child.PID)
		line := strings.Join(t.Processes.Args(child.PID), " ")
		if getenv(agent.HookEnv) != "" && line != "" && !strings.Contains(line, "agentlight-hook") {
			running = append(running, child.ID)
		}
	}
	// A table that is read once announces nothing, so it need not wait for a hook to start.
	e.stopHook.Possible, e.stopHook.Running = t.Watcher != nil, len(running) > 0
	return running
}
