// Package sessions is the live table of sessions. It keeps each one's evidence and row,
// and resolves only the rows that a change touches. It has no clock, and does
// nothing between calls.
package sessions

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/editors"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
)

// Watcher is told which paths and processes the table depends on. It calls Changed
// and Exited when they change. A path that ends in a separator is a whole folder.
type Watcher interface {
	WatchPath(path string, on bool)
	WatchProcess(id proc.ID, on bool)
	// AwaitOutput has Changed called with the process's terminal, a while after its
	// next output. It returns that terminal, or "" if the system cannot tell.
	AwaitOutput(id proc.ID, delay time.Duration) string
}

// Config is a table's surroundings.
type Config struct {
	Dirs      paths.Dirs
	Processes proc.Table
	Namespace string // the pid namespace of Processes
	Getenv    func(string) string
	Home      string  // the user's
	Watcher   Watcher // nil if the table is read only once
	// KeepEnded is how long the files of an ended session stay, for its late events.
	KeepEnded time.Duration
	// Daemon lets Sweep delete old files whose writer is in another pid namespace.
	Daemon bool
}

// Table is not safe for concurrent use.
type Table struct {
	Config
	records  hooks.Store
	settings config.Settings
	marks    evidence.Marks
	marked   map[proc.ID][]string // the sessions whose alias and snooze pass to the process's next session

	conditions          evidence.Conditions
	unread              error
	newClockChanges     map[string][]resolve.ClockChange // by session, until they are among the marks
	clockChangesUnsaved bool

	entries map[string]*entry
	dirty   map[*entry]bool
	due     watch.Queue[*entry] // those that time alone may change
	rows    []*entry            // the shown ones, in status.Compare's order
	counts  status.Counts

	// What Sweep may delete.
	ended   map[*entry]bool
	expired []*entry
	orphans []string // evidence files

	evidence    map[string]*evidenceFile // by path
	hosts       map[string]status.Host   // by the path of their evidence
	homes       map[home][]string        // config folders searched, with the ids found in each
	feeds       map[Feed]int
	inTerminals map[string]bool // the agents seen in a terminal; only their processes' ancestors are read
	processes   map[proc.ID]*process
	// What was read since the last Settle, which many rows may share.
	stats statCache
	repos map[string]repository // by folder
	// searchAgain is set when a session moves to another process, which can change the id of one found in a config folder.
	searchAgain bool

	families     index[string, *entry] // the shown rows whose names could read alike
	byPath       index[string, *entry]
	byAnchor     index[anchor, *entry]
	observations index[anchor, *evidenceFile]
}

// New reads everything. The first Settle returns every row as a change.
func New(c Config, settings config.Settings) *Table {
	t := &Table{
		Config: c, records: hooks.NewStore(c.Dirs), settings: settings, newClockChanges: map[string][]resolve.ClockChange{},
		ended: map[*entry]bool{}, entries: map[string]*entry{}, dirty: map[*entry]bool{},
		evidence: map[string]*evidenceFile{}, hosts: map[string]status.Host{},
		homes: map[home][]string{}, feeds: map[Feed]int{}, inTerminals: map[string]bool{}, processes: map[proc.ID]*process{},
		families: index[string, *entry]{}, byPath: index[string, *entry]{}, byAnchor: index[anchor, *entry]{}, observations: index[anchor, *evidenceFile]{},
	}
	t.forgetReads()
	// Watch first, then read: nothing can slip in between.
	for _, path := range []string{asFolder(c.Dirs.Sessions()), asFolder(c.Dirs.Evidence()), evidence.MarksPath(c.Dirs)} {
		t.watchPath(path, true)
		t.Changed(filepath.Clean(path))
	}
	t.searchUsualHomes()
	return t
}

func asFolder(path string) string { return path + string(filepath.Separator) }

func (t *Table) watchPath(path string, on bool) {
	if t.Watcher != nil {
		t.Watcher.WatchPath(path, on)
	}
}

// Changed takes note of a file that changed, or a folder that must be read again.
func (t *Table) Changed(path string) {
	switch dir := filepath.Dir(path); {
	case path == t.Dirs.Sessions():
		t.loadRecords()
	case dir == t.Dirs.Sessions():
		if id, ok := hooks.IDOf(path); ok {
			t.loadRecord(id)
		}
	case path == t.Dirs.Evidence():
		t.loadAllEvidence()
	case dir == t.Dirs.Evidence():
		t.loadEvidence(path)
	case path == evidence.MarksPath(t.Dirs):
		t.loadMarks()
	default:
		for _, key := range []string{path, asFolder(path), asFolder(dir)} {
			t.searchHomesAt(key)
			for e := range t.byPath[key] {
				t.dirty[e] = true
			}
		}
	}
}

// Configure applies new settings.
func (t *Table) Configure(settings config.Settings) {
	t.settings = settings
	for h := range t.homes {
		t.search(h)
	}
	t.searchUsualHomes()
	for _, e := range t.entries {
		t.dirty[e] = true
	}
}

// Settle resolves what has changed or is due, and returns the rows that differ.
func (t *Table) Settle(now time.Time) []status.Change {
	for t.due.Len() > 0 && !t.due.First().due.After(now) {
		e := t.due.First()
		t.due.Remove(e)
		t.dirty[e] = true
	}
	if t.searchAgain {
		t.searchAgain = false
		for h := range t.homes {
			t.search(h)
		}
	}
	resolved := map[*entry]bool{}
	// Linking one entry can move an observation to another, which must then be resolved too.
	for len(t.dirty) > 0 {
		batch := t.dirty
		t.dirty = map[*entry]bool{}
		for e := range batch {
			t.link(e, now)
		}
		for e := range batch {
			t.resolve(e, now)
			resolved[e] = true
		}
	}
	t.nameRows(resolved)
	changes := make([]status.Change, 0, len(resolved))
	for e := range resolved {
		if change, ok := t.show(e); ok {
			changes = append(changes, change)
		}
		if e.record() == nil && e.remote == nil && len(e.observed) == 0 && !t.ended[e] {
			delete(t.entries, e.id)
		}
	}
	t.forgetReads()
	return changes
}

func (t *Table) forgetReads() {
	t.stats, t.repos = statCache{t.Processes, map[int]statResult{}}, map[string]repository{}
}

// Next is when Settle must be called though nothing changed, or zero for never.
func (t *Table) Next(now time.Time) time.Time {
	var next time.Time
	if t.due.Len() > 0 {
		next = t.due.First().due
	}
	if muted := resolve.QuietUntil(t.marks.MutedUntil.Time(), now); !muted.IsZero() && (next.IsZero() || muted.Before(next)) {
		return muted
	}
	return next
}

// Snapshot returns at most limit rows, the most urgent ones, and the counts of all.
func (t *Table) Snapshot(limit int, now time.Time) status.Snapshot {
	sessions := make([]status.Session, min(limit, len(t.rows)))
	for i := range sessions {
		sessions[i] = t.rows[i].row
	}
	s := status.NewSnapshot(sessions, t.counts)
	t.conditions.Fill(&s)
	s.MutedUntil = resolve.QuietUntil(t.marks.MutedUntil.Time(), now)
	for _, host := range t.hosts {
		s.Hosts = append(s.Hosts, host)
	}
	slices.SortFunc(s.Hosts, func(a, b status.Host) int { return strings.Compare(a.Name, b.Name) })
	return s
}

// Problems lists the agents' own files that live sessions need and that cannot be used.
func (t *Table) Problems() []error {
	var problems []error
	for _, e := range t.rows {
		if e.logs.Problem != nil {
			problems = append(problems, e.logs.Problem)
		}
	}
	return problems
}

func (t *Table) world() agentlogs.World {
	return agentlogs.World{Processes: t.Processes, Records: t.records, Settings: editors.DataRoot(t.Home, t.Getenv)}
}

// evidenceFile is a file of the evidence folder whose writer lives.
type evidenceFile struct {
	evidence.File
	path    string
	foreign bool   // its writer is in another pid namespace, and may live or not
	owner   *entry // the row that its observation belongs to
}
