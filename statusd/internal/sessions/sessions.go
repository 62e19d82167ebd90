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
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
)

// Watcher hears what the board depends on. In return, its owner calls Changed
// and Exited. A path that ends in a separator is a whole folder.
type Watcher interface {
	WatchPath(path string, on bool)
	WatchProcess(id proc.ID, on bool)
}

// Config is a board's surroundings.
type Config struct {
	Dirs      paths.Dirs
	Processes proc.Table
	Getenv    func(string) string
	Home      string  // the user's
	Watcher   Watcher // nil for a single look
	// KeepEnded is how long the files of an ended session stay, for its late events.
	KeepEnded time.Duration
}

// Board is not safe for concurrent use.
type Board struct {
	Config
	records  hooks.Store
	settings config.Settings
	marks    evidence.Marks

	entries map[string]*entry
	dirty   map[*entry]bool
	due     schedule
	rows    []*entry // the shown ones, in status.Compare's order
	counts  status.Counts
	ended   int

	evidence  map[string]*evidenceFile // by path
	hosts     map[string]status.Host   // by the path of their evidence
	homes     map[home][]string        // config folders searched, with the ids found in each
	feeds     map[Feed]int
	sighted   map[string]bool // agents seen in a terminal; only their processes' lineage is read
	processes map[proc.ID]*process
	checked   map[proc.ID]bool // which were alive as the records were read; until the next Settle

	byPath    index[string, *entry]
	byAnchor  index[anchor, *entry]
	sightings index[anchor, *evidenceFile]
}

// New reads everything. The first Settle returns every row as a change.
func New(c Config, settings config.Settings) *Board {
	b := &Board{
		Config: c, records: hooks.NewStore(c.Dirs), settings: settings,
		entries: map[string]*entry{}, dirty: map[*entry]bool{},
		evidence: map[string]*evidenceFile{}, hosts: map[string]status.Host{},
		homes: map[home][]string{}, feeds: map[Feed]int{}, sighted: map[string]bool{}, processes: map[proc.ID]*process{},
		byPath: index[string, *entry]{}, byAnchor: index[anchor, *entry]{}, sightings: index[anchor, *evidenceFile]{},
	}
	// Watch first, then read: nothing can slip in between.
	for _, path := range []string{asFolder(c.Dirs.Sessions()), asFolder(c.Dirs.Evidence()), evidence.MarksPath(c.Dirs)} {
		b.watchPath(path, true)
		b.Changed(filepath.Clean(path))
	}
	b.searchUsualHomes()
	return b
}

func asFolder(path string) string { return path + string(filepath.Separator) }

func (b *Board) watchPath(path string, on bool) {
	if b.Watcher != nil {
		b.Watcher.WatchPath(path, on)
	}
}

// Changed takes note of a file that changed, or a folder that must be read again.
func (b *Board) Changed(path string) {
	switch dir := filepath.Dir(path); {
	case path == b.Dirs.Sessions():
		b.loadRecords()
	case dir == b.Dirs.Sessions():
		if id, ok := hooks.IDOf(path); ok {
			b.loadRecord(id)
		}
	case path == b.Dirs.Evidence():
		b.loadAllEvidence()
	case dir == b.Dirs.Evidence():
		b.loadEvidence(path)
	case path == evidence.MarksPath(b.Dirs):
		b.loadMarks()
	default:
		for _, key := range []string{path, asFolder(path), asFolder(dir)} {
			b.searchHomesAt(key)
			for e := range b.byPath[key] {
				b.dirty[e] = true
			}
		}
	}
}

func (b *Board) loadMarks() {
	old := b.marks.Sessions
	b.marks, _ = evidence.ReadMarks(b.Dirs) // unusable marks hide and silence nothing
	for id, e := range b.entries {
		if old[id] != b.marks.Sessions[id] {
			b.dirty[e] = true
		}
	}
}

// Configure applies new settings.
func (b *Board) Configure(settings config.Settings) {
	b.settings = settings
	for h := range b.homes {
		b.search(h)
	}
	b.searchUsualHomes()
	for _, e := range b.entries {
		b.dirty[e] = true
	}
}

// Settle resolves what has changed or is due, and returns the rows that differ.
func (b *Board) Settle(now time.Time) []status.Change {
	for e := range b.due.until(now) {
		b.dirty[e] = true
	}
	var changes []status.Change
	// Resolving one entry can hand a sighting to another.
	for len(b.dirty) > 0 {
		batch := b.dirty
		b.dirty = map[*entry]bool{}
		changes = slices.Grow(changes, len(batch))
		for e := range batch {
			b.link(e)
		}
		for e := range batch {
			if change, ok := b.resolve(e, now); ok {
				changes = append(changes, change)
			}
		}
	}
	b.checked = nil
	return changes
}

// Next is when Settle must be called though nothing changed, or zero for never.
func (b *Board) Next(now time.Time) time.Time {
	next := b.due.first()
	if muted := evidence.Quiet(b.marks.MutedUntil, now); !muted.IsZero() && (next.IsZero() || muted.Before(next)) {
		return muted
	}
	return next
}

// Snapshot returns at most limit rows, the most urgent ones, and the counts of all.
func (b *Board) Snapshot(limit int, now time.Time) status.Snapshot {
	sessions := make([]status.Session, min(limit, len(b.rows)))
	for i := range sessions {
		sessions[i] = b.rows[i].row
	}
	s := status.NewSnapshot(sessions, b.counts)
	s.MutedUntil = evidence.Quiet(b.marks.MutedUntil, now)
	for _, host := range b.hosts {
		s.Hosts = append(s.Hosts, host)
	}
	slices.SortFunc(s.Hosts, func(a, b status.Host) int { return strings.Compare(a.Name, b.Name) })
	return s
}

// Problems lists the side signals of live sessions that cannot be used.
func (b *Board) Problems() []error {
	var problems []error
	for _, e := range b.rows {
		if e.problem != nil {
			problems = append(problems, e.problem)
		}
	}
	return problems
}

func (b *Board) world() agentlogs.World {
	return agentlogs.World{Processes: b.Processes, Records: b.records}
}

// evidenceFile is a file of the evidence folder whose writer lives.
type evidenceFile struct {
	evidence.File
	path  string
	owner *entry // the row that its sighting belongs to
}
