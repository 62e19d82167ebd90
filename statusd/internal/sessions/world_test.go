package sessions_test

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/proc/proctest"
	"agentlight/internal/status"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
	"agentlight/statusd/internal/sessions"
)

const (
	gone      status.State = "gone"
	working   status.State = "working"
	terminal               = "/dev/pts/7"
	agentPID               = 100
	daemonPID              = 200     // Codex's
	writerPID              = 1 << 23 // above any recorded pid; the writer of evidence
)

// world is a table on a fake clock and process table, with real files. Like
// the daemon, it tells the table only of what the table asked to have watched.
type world struct {
	t       testing.TB
	home    string
	dirs    paths.Dirs
	now     time.Time
	table   proctest.Table
	live    *sessions.Table
	paths   map[string]int
	watched map[proc.ID]bool
	shown   []moment // the light's history
	changes []status.Change

	noTerminal map[int]bool // by pid

	zone *time.Location // in which editors stamp their logs

	namespace, hookNamespace string // of the table, and of the hooks

	lag     *lag // nil if every hook lands at once
	delayed []delayedHook
}

type moment struct {
	at    time.Time
	state status.State
}

func newWorld(t testing.TB) *world {
	t.Helper()
	w := &world{
		t: t, home: t.TempDir(), now: time.Date(2026, 12, 25, 8, 0, 0, 0, time.UTC), table: proctest.Table{}, zone: time.Local,
		paths: map[string]int{}, watched: map[proc.ID]bool{}, noTerminal: map[int]bool{},
	}
	w.dirs = paths.Under(filepath.Join(w.home, "agentlight"))
	for _, name := range []string{".claude", ".copilot"} {
		w.must(os.Mkdir(filepath.Join(w.home, name), 0o700))
	}
	w.live = w.newTable(w)
	return w
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) newTable(watcher sessions.Watcher) *sessions.Table {
	return sessions.New(sessions.Config{
		Dirs: w.dirs, Processes: w.table, Getenv: func(string) string { return "" }, Home: w.home,
		Watcher: watcher, KeepEnded: 10 * time.Minute, Daemon: watcher != nil, Namespace: w.namespace,
	}, config.Defaults())
}

func (w *world) WatchPath(path string, on bool) {
	if w.paths[path] += map[bool]int{true: 1, false: -1}[on]; w.paths[path] == 0 {
		delete(w.paths, path)
	}
}

func (*world) AwaitOutput(proc.ID, time.Duration) string { return "" }

func (w *world) AwaitInput(id proc.ID) string {
	if w.noTerminal[id.PID] {
		return ""
	}
	return terminal
}

func (w *world) WatchProcess(id proc.ID, on bool) {
	if w.watched[id] = on; !on {
		delete(w.watched, id)
	}
}

func (w *world) changed(path string) {
	if path = filepath.Clean(path); w.paths[path] > 0 || w.paths[filepath.Dir(path)+string(filepath.Separator)] > 0 {
		w.live.Changed(path)
	}
	w.settle()
}

func (w *world) settle() {
	changes := w.live.Settle(w.now)
	w.live.Sweep(w.now)
	w.changes = append(w.changes, changes...)
	if state := light(w.live.Snapshot(1, w.now)); len(w.shown) == 0 || w.shown[len(w.shown)-1].state != state {
		w.shown = append(w.shown, moment{w.now, state})
	}
}

// light is the most urgent state, with thinking and executing as one.
func light(s status.Snapshot) status.State {
	switch {
	case len(s.Sessions) == 0:
		return gone
	case s.Sessions[0].Light == status.Working:
		return working
	}
	return s.Sessions[0].State
}

// until moves the clock, and lands the delayed hooks that are due on the way.
func (w *world) until(t time.Time) {
	for len(w.delayed) > 0 && !w.delayed[0].due.After(t) {
		next := w.delayed[0]
		w.delayed = w.delayed[1:]
		w.advance(next.due)
		w.land(next.Invocation)
	}
	w.advance(t)
}

// advance moves the clock, stopping wherever the table asks to be woken.
func (w *world) advance(t time.Time) {
	for next := w.live.Next(w.now); !next.IsZero() && !next.After(t); next = w.live.Next(w.now) {
		if !next.After(w.now) {
			w.t.Fatalf("the table asks to be woken at %v, which is not after %v", next, w.now)
		}
		w.now = next
		w.settle()
	}
	w.now = t
}

func (w *world) pass(d time.Duration) { w.until(w.now.Add(d)) }

func (w *world) rows() []status.Session { return w.live.Snapshot(math.MaxInt, w.now).Sessions }

// fresh is what `status` would say now.
func (w *world) fresh() status.Snapshot {
	b := w.newTable(nil)
	b.Settle(w.now)
	return b.Snapshot(math.MaxInt, w.now)
}

func (w *world) start(pid int, p proctest.Process) {
	p.Started, p.Cwd = w.now, cmp.Or(p.Cwd, filepath.Join(w.home, "api"))
	if p.Args == nil { // only a process that has ended has none
		p.Args = []string{cmp.Or(p.Name, "sh")}
	}
	w.table[pid] = p
}

func (w *world) kill(pid int) {
	id := w.table.ID(pid)
	if delete(w.table, pid); w.watched[id] {
		w.live.Exited(id)
	}
	w.settle()
}

// hook runs the real hook code as a child of parent.
func (w *world) hook(agent, event, payload string, parent int, env map[string]string) {
	w.t.Helper()
	all := map[string]string{"HOME": w.home}
	maps.Copy(all, env)
	in := hooks.Invocation{
		Agent: agent, Event: event, Payload: payload, Now: w.now, Parent: parent, Processes: w.table, Namespace: w.hookNamespace,
		Getenv: func(name string) string { return all[name] },
	}
	if !w.delay(in) {
		w.land(in)
	}
}

// land lets a hook write its record, and tells the table.
func (w *world) land(in hooks.Invocation) {
	w.t.Helper()
	before, _ := filepath.Glob(filepath.Join(w.dirs.Sessions(), "*"))
	w.must(hooks.NewStore(w.dirs).Handle(in))
	after, _ := filepath.Glob(filepath.Join(w.dirs.Sessions(), "*"))
	quotas, _ := filepath.Glob(filepath.Join(hooks.NewStore(w.dirs).QuotaFolder(), "*"))
	for _, path := range append(before, after...) {
		w.live.Changed(path)
	}
	for _, path := range quotas {
		w.changed(path)
	}
	w.settle()
}

func (w *world) write(path, content string) { w.writeFile(path, content, os.O_TRUNC) }

func (w *world) appendLine(path, line string) { w.writeFile(path, line+"\n", os.O_APPEND) }

func (w *world) writeFile(path, content string, mode int) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o600)
	w.must(err)
	_, err = f.WriteString(content)
	w.must(err)
	w.must(f.Close())
	w.must(os.Chtimes(path, w.now, w.now))
	w.changed(path)
}

func (w *world) remove(path string) {
	w.must(os.RemoveAll(path))
	w.changed(path)
}

// observe writes evidence as a live daemon or wrapper would.
func (w *world) observe(key string, s resolve.Observation) {
	if s.Since.IsZero() {
		s.Since = w.now
	}
	w.tell(key, evidence.File{Observation: &s})
}

func (w *world) tell(key string, file evidence.File) {
	if _, runs := w.table[writerPID]; !runs {
		w.start(writerPID, proctest.Process{Name: "agentlight"})
	}
	file.Version, file.Writer = 1, w.table.ID(writerPID)
	w.write(filepath.Join(w.dirs.Evidence(), key+".json"), asJSON(file))
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
