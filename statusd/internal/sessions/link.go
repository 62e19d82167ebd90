package sessions

import (
	"maps"
	"slices"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
)

// wrapperDepth is how many launchers may stand between a terminal's program
// and the process that runs the hooks: npx, a shell, node and node again.
const wrapperDepth = 5

// anchor is what an observation is about: a row's id, or a process of an agent.
type anchor struct {
	name    string
	process proc.ID
}

// Feed names a daemon of an agent that live sessions run in.
type Feed struct{ Agent, Home string }

// Feeds lists the agents' daemons that are worth listening to.
func (t *Table) Feeds() []Feed { return slices.Collect(maps.Keys(t.feeds)) }

// link indexes an entry by the processes, paths and anchors of its record.
func (t *Table) link(e *entry) {
	var (
		paths     []string
		processes []proc.ID
		anchors   []anchor
		feed      Feed
	)
	r := e.record()
	if r != nil && !r.Ended {
		processes = slices.DeleteFunc(append([]proc.ID{r.Process, r.Runner}, r.Candidates...),
			func(id proc.ID) bool { return id.PID == 0 })
	}
	relink(&e.processes, processes, func(id proc.ID, on bool) { t.depend(id, e, on) })

	live := r != nil && !r.Ended && !r.Reported() && !t.gone(r)
	if live {
		anchors = t.anchorsOf(e, r)
	}
	if !live || !t.settings.SideSignals {
		e.reader = nil
	} else if signals := agentlogs.For(r.Agent); signals.NewReader != nil {
		if e.reader == nil {
			e.reader = signals.NewReader(t.world())
		}
		paths = e.reader.Watch(*r)
		t.addHome(signals, r.Home)
		if signals.Feed != nil && r.Runner.PID != 0 && t.alive(r.Runner) {
			feed = Feed{Agent: r.Agent, Home: r.Home}
		}
	}
	relink(&e.paths, paths, func(path string, on bool) {
		if t.byPath.set(path, e, on) {
			t.watchPath(path, on)
		}
	})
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

func (t *Table) anchorsOf(e *entry, r *hooks.Record) []anchor {
	anchors := []anchor{{name: e.id}}
	for _, subagent := range r.Subagents {
		anchors = append(anchors, anchor{name: status.ID(r.Agent, subagent)})
	}
	// A headless run is often the tool of another, whose terminal is not its own.
	if r.Headless || !t.observed[r.Agent] {
		return anchors
	}
	starts := r.Candidates
	if r.Process.PID != 0 {
		starts = []proc.ID{r.Process}
	}
	for _, start := range starts {
		for _, id := range t.lineage(start) {
			anchors = append(anchors, anchor{name: r.Agent, process: id})
		}
	}
	return anchors
}

// relink makes have equal to want, and tells of each item that comes or goes.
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
