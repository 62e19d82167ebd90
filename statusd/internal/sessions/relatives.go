package sessions

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/resolve"
)

// originOf looks for another listed agent that may have started the entry's process as a tool, and notes it as the parent.
func (t *Table) originOf(e *entry) *resolve.Origin {
	r, parent := e.record(), t.inheritedSession(e)
	origin := &resolve.Origin{InheritsSession: parent != nil}
	for ancestor := range proc.Ancestors(t.stats, r.Process.PID) {
		if rows := t.rowsOf(ancestor.ID, r.Agent); len(rows) > 0 {
			origin.BelowAgent = true
			if parent == nil && len(rows) == 1 && r.Headless { // an editor or a daemon may hold many
				parent = rows[0]
			}
			break
		}
	}
	// A parent is older than its child, so no two rows can keep each other working.
	if e.parent == nil && parent != nil && (parent.record() == nil || parent.record().Process.Start <= r.Process.Start) {
		e.parent = parent
	}
	return origin
}

// rowsOf lists the rows that a process has, other than as the launcher of the given agent.
func (t *Table) rowsOf(id proc.ID, launched string) (rows []*entry) {
	p := t.processes[id]
	if p == nil {
		return nil
	}
	for user := range p.users {
		var row *entry
		switch user := user.(type) {
		case *entry:
			// An editor is also above what the user starts in its terminal.
			if r := user.record(); r != nil && !r.Ended && !r.Reported() && (!r.Lapses || r.Turn.Open()) {
				row = user
			}
		case *evidenceFile:
			if o := user.Observation; o != nil && o.Process == id && o.Source == status.FromScreen && o.Agent != launched {
				row = user.owner
			}
		}
		if row != nil && !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	return rows
}

// inheritedSession returns the other live session that the environment of the entry's process names, if any.
func (t *Table) inheritedSession(e *entry) *entry {
	getenv := t.Processes.Getenv(e.record().Process.PID)
	for _, agent := range hooks.Agents() {
		if agent.SessionEnv == "" {
			continue
		}
		parent := t.entries[status.ID(agent.Name, getenv(agent.SessionEnv))]
		if parent == nil || parent == e || parent.record() == nil {
			continue
		}
		if r := parent.record(); !r.Ended && !t.gone(r) && r.Process != e.record().Process {
			return parent
		}
	}
	return nil
}

// tellParent keeps the row of the agent that started this run working for as long as the run is in a turn.
func (t *Table) tellParent(e *entry) {
	parent := e.parent
	works := e.result.Active
	if parent == nil || parent.children[e] == works {
		return
	}
	if parent.children == nil {
		parent.children = map[*entry]bool{}
	}
	if parent.children[e] = true; !works {
		delete(parent.children, e)
	}
	if t.entries[parent.id] == parent {
		t.dirty[parent] = true
	}
}

// findStartingChild looks, just after a finish, for a headless run of the same agent that the turn
// started. Such a run takes seconds to send its first hook, and the finish must not be announced meanwhile.
func (t *Table) findStartingChild(e *entry, now time.Time) []proc.ID {
	r := e.record()
	e.childStarted = time.Time{}
	if r.Turn.Outcome != status.Done || r.Turn.Opened == 0 || r.Process.PID == 0 || r.Lapses || now.Sub(r.Turn.Closed.Time()) > resolve.ChildStartLimit {
		return nil
	}
	var found []proc.ID
	for _, child := range t.Processes.Children(r.Process.PID) {
		if started := t.Processes.StartedAt(child.ID); started.After(r.Turn.Opened.Time()) && isHeadlessRun(t.Processes.Args(child.PID), r.Agent) {
			found, e.childStarted = append(found, child.ID), later(e.childStarted, started)
		}
	}
	return found
}

// isHeadlessRun knows the program by itself or behind an interpreter. One that sets its title, as pi does, loses its arguments.
func isHeadlessRun(args []string, program string) bool {
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "" })
	at := slices.IndexFunc(args[:min(len(args), 2)], func(arg string) bool { return filepath.Base(arg) == program })
	return at >= 0 && (len(args) == 1 || slices.Contains(args[at:], "-p") || slices.Contains(args[at:], "--print"))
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
