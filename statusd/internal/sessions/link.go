package sessions

import (
	"maps"
	"slices"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
)

// wrapperDepth is how many launchers may stand between a terminal's program
// and the process that runs the hooks: npx, a shell, node and node again.
const wrapperDepth = 5

// anchor is the key that joins an observation with its row: the row's id, or an agent's name with a process.
type anchor struct {
	name      string
	process   proc.ID
	namespace string // set if the process is in another
}

// Feed names a daemon of an agent that live sessions run in.
type Feed struct{ Agent, Home string }

// Feeds lists the agents' daemons that are worth listening to.
func (t *Table) Feeds() []Feed { return slices.Collect(maps.Keys(t.feeds)) }

// link indexes an entry by the processes, paths and anchors of its record.
func (t *Table) link(e *entry, now time.Time) {
	r := e.record()
	// An ended session keeps its terminal's observations, which would otherwise make a new row.
	var own []proc.ID
	if r != nil && (!r.Ended || t.inTerminals[r.Agent]) {
		own = slices.DeleteFunc(append([]proc.ID{r.Process, r.Runner}, r.Candidates...), func(id proc.ID) bool { return id.PID == 0 })
	}
	if r != nil && !r.Ended && !r.In(t.Namespace) && t.Daemon {
		own = append(own, t.findSandboxed(e)...)
	}
	depend := func(id proc.ID, on bool) { t.depend(id, e, on) }
	relink(&e.processes, own, depend)

	present := r != nil && !r.Reported() && !t.gone(r)
	paths, feed := t.readLogs(e, present && !r.Ended, now)
	var sideProcesses []proc.ID
	var anchors []anchor
	if present {
		sideProcesses = slices.Concat(e.logs.Clients, t.findStopHooks(e, now), t.findStartingChild(e, now))
		anchors = t.anchorsOf(e, r)
	}
	// One process may be in e.processes too, so this list counts as another user.
	relink(&e.sideProcesses, sideProcesses, func(id proc.ID, on bool) { t.depend(id, sideUser{e}, on) })
	t.watchFor(e, &e.paths, paths)
	if feed != e.feed {
		t.feeds[feed]++
		t.feeds[e.feed]--
		e.feed = feed
		maps.DeleteFunc(t.feeds, func(f Feed, users int) bool { return users <= 0 || f == Feed{} })
	}
	stale := slices.Concat(e.anchors, anchors)
	relink(&e.anchors, anchors, func(a anchor, on bool) { t.byAnchor.set(a, e, on) })
	for _, a := range stale {
		for file := range t.observations[a] {
			t.assign(file)
		}
	}
}

// logsResult is one reading of an agent's own files.
type logsResult struct {
	summary agentlogs.Summary
	watch   []string
}

// readLogs reads the agent's own files, and returns what to watch for more.
func (t *Table) readLogs(e *entry, live bool, now time.Time) (paths []string, feed Feed) {
	if !live || !t.settings.SideSignals {
		e.logsRead.abandon()
		e.reader, e.logs = nil, agentlogs.Summary{}
		return nil, Feed{}
	}
	r := *e.record()
	signals, path := agentlogs.For(r.Agent), agentlogs.PathOf(r)
	// A reader that is stuck in a file which the session has left is of no more use.
	if e.reader == nil || e.logsRead.stalled() && e.logsRead.path != path {
		e.logsRead.abandon()
		e.reader = agentlogs.NewReader(r.Agent, t.world())
	}
	reader := e.reader
	if reader == nil {
		return nil, Feed{}
	}
	result, ok := e.logsRead.advance(t, path, func() logsResult {
		watch := reader.Watch(r)
		summary := reader.Read(r, now)
		return logsResult{summary, watch}
	}, t.newsFor(e))
	paths = e.paths
	if ok {
		e.logs, paths = result.summary, result.watch
	}
	if e.logsRead.stalled() {
		e.logs = e.logs.Lasting()
	}
	t.addHome(signals, r.Home)
	if signals.Feed != nil && r.Runner.PID != 0 && t.alive(r.Runner) {
		feed = Feed{Agent: r.Agent, Home: r.Home}
	}
	return paths, feed
}

// watchFor has a change of the wanted paths resolve the entry again.
func (t *Table) watchFor(e *entry, have *[]string, want []string) {
	relink(have, want, func(path string, on bool) {
		if t.byPath.set(path, e, on) {
			t.watchPath(path, on)
		}
	})
}

func (t *Table) anchorsOf(e *entry, r *hooks.Record) []anchor {
	var anchors []anchor
	if !r.Ended {
		anchors = append(anchors, anchor{name: e.id})
		if r.Place != "" && r.Runner.PID != 0 { // a feed knows only the usual id
			anchors = append(anchors, anchor{name: status.ID(r.Agent, r.Session)})
		}
	}
	for _, subagent := range r.Subagents {
		anchors = append(anchors, anchor{name: status.ID(r.Agent, subagent)})
	}
	// A headless run is often the tool of another, whose terminal is not its own.
	if r.Headless || e.logs.Joined || !t.inTerminals[r.Agent] {
		return anchors
	}
	starts := slices.Clone(e.logs.Clients)
	switch {
	case !r.In(t.Namespace):
		anchors = append(anchors, anchor{r.Agent, r.Unseen, r.Namespace}, anchor{name: r.Agent, namespace: r.Namespace})
		starts = append(starts, t.findSandboxed(e)...)
	case r.Process.PID != 0:
		starts = append(starts, r.Process)
	case !r.Ended:
		starts = append(starts, r.Candidates...)
	}
	for _, start := range starts {
		for _, id := range t.lineage(start) {
			anchors = append(anchors, anchor{name: r.Agent, process: id})
		}
	}
	return anchors
}

// relink makes have equal to want, and calls tell for each item that comes or goes.
// The new ones come first, so that a watch which both need is never dropped.
func relink[T comparable](have *[]T, want []T, tell func(item T, on bool)) {
	for i, item := range want {
		if !slices.Contains(*have, item) && !slices.Contains(want[:i], item) {
			tell(item, true)
		}
	}
	for i, item := range *have {
		if !slices.Contains(want, item) && !slices.Contains((*have)[:i], item) {
			tell(item, false)
		}
	}
	*have = want
}

// index maps each key to a set of values.
type index[K, V comparable] map[K]map[V]bool

// set adds or removes a value, and reports whether that made or emptied its key.
func (x index[K, V]) set(key K, value V, on bool) bool {
	values, had := x[key]
	if on && !had {
		values = map[V]bool{}
		x[key] = values
	}
	if on {
		values[value] = true
		return !had
	}
	delete(values, value)
	if len(values) == 0 {
		delete(x, key)
		return had
	}
	return false
}
