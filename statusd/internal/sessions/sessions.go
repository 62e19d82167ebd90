// Package sessions is the live table of sessions. It keeps each one's evidence and row,
// and resolves only the rows that a change touches. It has no clock, and does
// nothing between calls.
package sessions

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/config"
	"agentlight/internal/editors"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
)

// Watcher is told which paths and processes the table depends on. It calls Changed
// and Exited when they change. It must not block; if a watch begins late, it calls Changed then.
// A path that ends in a separator is a whole folder.
type Watcher interface {
	WatchPath(path string, on bool)
	WatchProcess(id proc.ID, on bool)
	// AwaitOutput has Changed called with the process's terminal, a while after its
	// next output. It returns that terminal, or "" if the system cannot tell.
	AwaitOutput(id proc.ID, delay time.Duration) string
	// AwaitInput has Typed called at the next key in the process's terminal. It returns the same as AwaitOutput.
	AwaitInput(id proc.ID) string
}

// Config is a table's surroundings.
type Config struct {
	Dirs      paths.Dirs
	Processes proc.Table
	Namespace string // the pid namespace of Processes
	Getenv    func(string) string
	Home      string  // the user's
	Watcher   Watcher // nil if the table is read only once
	// Reads runs every read outside the state folder. The owner calls Settle when its channel
	// receives. With none, those reads are made in place.
	Reads *stall.Group
	// TabNames asks a terminal for the names of its tabs. It may be nil.
	TabNames func(terminal.Server) map[string]string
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
	unsavedKeys         map[string]time.Time // by session

	entries  map[string]*entry
	dirty    map[*entry]bool     // to be read and resolved again
	answered map[*entry]bool     // to be resolved with a slow read that has returned or stalled
	due      watch.Queue[*entry] // those that time alone may change
	rows     []*entry            // the shown ones, in status.Compare's order
	counts   status.Counts

	// What Sweep may delete.
	ended   map[*entry]bool
	expired []*entry
	orphans []string // evidence files
	// bindings are the terminal programs that Sweep is to write into their sessions' records.
	bindings map[*entry]proc.ID

	evidence    map[string]*evidenceFile        // by path
	hosts       map[string]*evidence.HostReport // by the path of their evidence
	homes       map[home]*homeSearch            // the config folders that are searched
	feeds       map[Feed]int
	inTerminals map[string]bool // the agents seen in a terminal; only their processes' ancestors are read
	processes   map[proc.ID]*process
	// What was read since the last Settle, which many rows may share.
	stats statCache
	repos *repositories
	// patience is how much longer this Settle may wait for reads.
	patience time.Duration
	settled  bool // at least once
	// searchAgain is set when a session moves to another process, which can change the id of one found in a config folder.
	searchAgain  bool
	hostsChanged bool

	tabs         map[terminal.Server]*tabList
	families     index[string, *entry] // the shown rows whose names could read alike
	byPath       index[string, *entry]
	byKeyboard   index[string, *entry]
	byAnchor     index[anchor, *entry]
	observations index[anchor, *evidenceFile]
}

// New reads everything. The first Settle returns every row as a change.
func New(c Config, settings config.Settings) *Table {
	t := &Table{
		Config: c, records: hooks.NewStore(c.Dirs), settings: settings, newClockChanges: map[string][]resolve.ClockChange{},
		bindings: map[*entry]proc.ID{}, ended: map[*entry]bool{}, entries: map[string]*entry{}, dirty: map[*entry]bool{}, answered: map[*entry]bool{},
		evidence: map[string]*evidenceFile{}, hosts: map[string]*evidence.HostReport{},
		homes: map[home]*homeSearch{}, feeds: map[Feed]int{}, inTerminals: map[string]bool{}, processes: map[proc.ID]*process{},
		tabs: map[terminal.Server]*tabList{}, unsavedKeys: map[string]time.Time{}, byKeyboard: index[string, *entry]{},
		families: index[string, *entry]{}, byPath: index[string, *entry]{}, byAnchor: index[anchor, *entry]{}, observations: index[anchor, *evidenceFile]{},
	}
	if t.Reads != nil {
		t.Processes = patientProcesses{c.Processes, t.Reads, t.touchAll}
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
	t.searchUsualHomes()
	t.touchAll()
}

func (t *Table) touchAll() {
	t.searchAgain = true
	for _, e := range t.entries {
		t.dirty[e] = true
	}
}

// Settle resolves what has changed or is due, and returns the rows that differ.
// The first call waits until each read has returned or stalled, so that it has every row.
func (t *Table) Settle(now time.Time) []status.Change {
	for t.due.Len() > 0 && !t.due.First().due.After(now) {
		e := t.due.First()
		t.due.Remove(e)
		t.dirty[e] = true
	}
	t.reassignLogins()
	resolved := map[*entry]bool{}
	t.resolveChanged(resolved, now)
	awaitReads := func() {
		for !t.settled && t.Reads != nil && t.Reads.Busy() {
			<-t.Reads.C
			t.resolveChanged(resolved, now)
		}
	}
	awaitReads()
	t.nameRows(resolved, now)
	if !t.settled && len(t.tabs) > 0 { // naming began reads of its own
		awaitReads()
		t.nameRows(resolved, now)
	}
	t.settled = true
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

// resolveChanged resolves the entries that are dirty or have news of a read, and adds them to resolved.
func (t *Table) resolveChanged(resolved map[*entry]bool, now time.Time) {
	t.patience = patience
	if t.Reads != nil {
		t.Reads.Deliver()
	}
	// Linking one entry can move an observation to another, which must then be resolved too.
	for t.searchHomes(); len(t.dirty)+len(t.answered) > 0; t.searchHomes() {
		batch := t.answered
		for e := range t.dirty {
			batch[e], e.logsRead.wanted, e.repositoryRead.wanted = true, true, true
		}
		t.dirty, t.answered = map[*entry]bool{}, map[*entry]bool{}
		for e := range batch {
			t.link(e, now)
		}
		for e := range batch {
			t.resolve(e, now)
			resolved[e] = true
		}
	}
}

func (t *Table) forgetReads() {
	t.stats, t.repos = statCache{t.Processes, map[int]statResult{}}, new(repositories)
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
	s.MutedUntil = resolve.QuietUntil(t.marks.MutedUntil.Time(), now)
	byName := func(a, b *evidence.HostReport) int { return strings.Compare(a.Host.Name, b.Host.Name) }
	for _, report := range slices.SortedFunc(maps.Values(t.hosts), byName) {
		s.Hosts, s.Problems = append(s.Hosts, report.Host), append(s.Problems, report.Problems...)
	}
	t.conditions.Fill(&s)
	return s
}

// Live lists the sessions that are shown or dismissed, in no order.
func (t *Table) Live() (sessions []status.Session) {
	for _, e := range t.entries {
		if e.result.Shown || e.result.Dismissed {
			sessions = append(sessions, e.result.Session)
		}
	}
	return sessions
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
	foreign bool    // its writer is in another pid namespace, and may live or not
	owner   *entry  // the row that its observation belongs to
	sshTo   *string // where its process logs in, or ""; nil until that is looked up
}
