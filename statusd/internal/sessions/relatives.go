package sessions

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
)

// startedByAgent reports whether the row is a run that another listed agent
// started as a tool. It is part of that agent's work, and its end is no news.
func (t *Table) startedByAgent(e *entry, row status.Session) bool {
	r := e.record()
	if r == nil || r.Reported() || r.Process.PID == 0 || row.State == status.AwaitingInput {
		return false
	}
	if !r.Headless {
		// A run that reads its prompt from a pipe has no flag that says so.
		return !r.Lapses && row.State.Light() == status.Stopped && !t.hasTerminal(r.Process) && t.inheritsSession(e)
	}
	for ancestor := range proc.Ancestors(t.stats, r.Process.PID) {
		if t.runsAgent(ancestor.ID, r.Agent) {
			return true
		}
	}
	return t.inheritsSession(e)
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

// inheritsSession finds the parent of a run that has left it, as with nohup, by its environment.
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
		// What is unknown does not keep the light green. Our own hook has no command line as it ends.
		getenv, _ := proc.Inherited(t.Processes, child.PID)
		line := strings.Join(t.Processes.Args(child.PID), " ")
		if getenv(agent.HookEnv) != "" && line != "" && !strings.Contains(line, "agentlight-hook") {
			running = append(running, child.ID)
		}
	}
	// A single look does not wait for a hook to start: it announces nothing.
	e.stopHook.Possible, e.stopHook.Running = t.Watcher != nil, len(running) > 0
	return running
}
