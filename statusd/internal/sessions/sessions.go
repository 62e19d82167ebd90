// Package sessions is the live table of sessions. It keeps each one's evidence and row,
// and resolves only the rows that a change touches. It has no clock, and does
// nothing between calls.
package sessions

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
)

// Watcher hears what the table depends on. In return, its owner calls Changed
// and Exited. A path that ends in a separator is a whole folder.
type Watcher interface {
	WatchPath(path string, on bool)
	WatchProcess(id proc.ID, on bool)
}

// Config is a table's surroundings.
type Config struct {
	Dirs      paths.Dirs
	Processes proc.Table
	Getenv    func(string) string
	Home      string  // the user's
	Watcher   Watcher // nil for a single look
	// KeepEnded is how long the files of an ended session stay, for its late events.
	KeepEnded time.Duration
}

// Table is not safe for concurrent use.
type Table struct {
	Config
	records  hooks.Store
	settings config.Settings
	marks    evidence.Marks

	conditions   evidence.Conditions
	unread       error
	newJumps     map[string][]evidence.Jump // by session, until they are among the marks
	jumpsUnsaved bool

	entries map[string]*entry
	dirty   map[*entry]bool
	due     watch.Queue[*entry] // those that time alone may change
	rows    []*entry            // the shown ones, in status.Compare's order
	counts  status.Counts

	// What Sweep may delete.
	ended   map[*entry]bool
	expired []*entry
	orphans []string // evidence files

	evidence  map[string]*evidenceFile // by path
	hosts     map[string]status.Host   // by the path of their evidence
	homes     map[home][]string        // config folders searched, with the ids found in each
	feeds     map[Feed]int
	observed  map[string]bool // agents seen in a terminal; only their processes' lineage is read
	processes map[proc.ID]*process
	checked   map[proc.ID]bool // which were alive as the records were read; until the next Settle

	byPath       index[string, *entry]
	byAnchor     index[anchor, *entry]
	observations index[anchor, *evidenceFile]
}

// New reads everything. The first Settle returns every row as a change.
func New(c Config, settings config.Settings) *Table {
	t := &Table{
		Config: c, records: hooks.NewStore(c.Dirs), settings: settings, newJumps: map[string][]evidence.Jump{},
		ended: map[*entry]bool{}, entries: map[string]*entry{}, dirty: map[*entry]bool{},
		evidence: map[string]*evidenceFile{}, hosts: map[string]status.Host{},
		homes: map[home][]string{}, feeds: map[Feed]int{}, observed: map[string]bool{}, processes: map[proc.ID]*process{},
		byPath: index[string, *entry]{}, byAnchor: index[anchor, *entry]{}, observations: index[anchor, *evidenceFile]{},
	}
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

func (t *Table) loadMarks() {
	marks, err := evidence.ReadMarks(t.Dirs) // damaged marks hide and silence nothing
	if t.unreadable(err) {
		return
	}
	old, oldJumps := t.marks.Sessions, t.marks.Jumps
	t.marks = marks
	for id, e := range t.entries {
		if old[id] != t.marks.Sessions[id] || !reflect.DeepEqual(oldJumps[id], marks.Jumps[id]) {
			t.dirty[e] = true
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
	var changes []status.Change
	// Resolving one entry can hand an observation to another.
	for len(t.dirty) > 0 {
		batch := t.dirty
		t.dirty = map[*entry]bool{}
		changes = slices.Grow(changes, len(batch))
		for e := range batch {
			t.link(e)
		}
		for e := range batch {
			if change, ok := t.resolve(e, now); ok {
				changes = append(changes, change)
			}
		}
	}
	t.checked = nil
	return changes
}

// Next is when Settle must be called though nothing changed, or zero for never.
func (t *Table) Next(now time.Time) time.Time {
	var next time.Time
	if t.due.Len() > 0 {
		next = t.due.First().due
	}
	if muted := evidence.Quiet(t.marks.MutedUntil, now); !muted.IsZero() && (next.IsZero() || muted.Before(next)) {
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
	s.MutedUntil = evidence.Quiet(t.marks.MutedUntil, now)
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
		if e.problem != nil {
			problems = append(problems, e.problem)
		}
	}
	return problems
}

func (t *Table) world() agentlogs.World {
	return agentlogs.World{Processes: t.Processes, Records: t.records}
}

// evidenceFile is a file of the evidence folder whose writer lives.
type evidenceFile struct {
	evidence.File
	path  string
	owner *entry // the row that its observation belongs to
}
