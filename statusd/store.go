// Package statusd is agentlight's headless core. Store resolves the files that hooks and
// terminals write into one Snapshot, Daemon keeps watch over them, and Service is the one way
// to read a request or to act. Everything but Daemon works with or without one.
package statusd

import (
	"cmp"
	"errors"
	"math"
	"os"
	"slices"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/paths"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/sessions"
)

// How long the record of an ended session is kept. Only the daemon is sure to
// see the agents' processes, so other readers wait longer before deleting one.
const (
	daemonKeepsEnded = 10 * time.Minute
	readerKeepsEnded = 24 * time.Hour
)

// Store reads one user's files. It is safe for concurrent use.
type Store struct {
	dirs   paths.Dirs
	keeper config.Keeper
}

// Open returns the Store in the given folders, which need not exist.
func Open(dirs paths.Dirs) *Store { return &Store{dirs: dirs} }

func (s *Store) tableConfig(keepEnded time.Duration) sessions.Config {
	home, _ := os.UserHomeDir()
	return sessions.Config{
		Dirs: s.dirs, Processes: proc.System, Namespace: proc.Namespace(0), Getenv: os.Getenv, Home: home,
		TabNames: terminal.Server.TabNames, Reads: stall.NewGroup(), KeepEnded: keepEnded, Daemon: keepEnded == daemonKeepsEnded,
	}
}

// Settings returns the settings as they are now. It leaves it to the commands and the watch loop to say what is wrong with them.
func (s *Store) Settings() config.Settings {
	settings, _ := s.keeper.Load(s.dirs.Settings())
	return settings
}

func (s *Store) look(now time.Time) (*sessions.Table, []status.Problem) {
	settings, wrong := s.keeper.Load(s.dirs.Settings())
	table := sessions.New(s.tableConfig(readerKeepsEnded), settings)
	defer table.Reads.Close()
	table.Settle(now)
	return table, append(s.problemsOf(table, wrong), s.refusedPush(settings)...)
}

// Snapshot resolves every session from the files as they are now. It changes nothing.
func (s *Store) Snapshot() (status.Snapshot, error) {
	snapshot, _, err := s.Look()
	return snapshot, err
}

var errGone = errors.New("the session has ended")

// row resolves one session from the files as they are now.
func (s *Store) row(id string) (status.Session, error) {
	snapshot, err := s.Snapshot()
	if at := slices.IndexFunc(snapshot.Sessions, func(row status.Session) bool { return row.ID == id }); at >= 0 {
		return snapshot.Sessions[at], err
	}
	return status.Session{}, cmp.Or(err, errGone)
}

// Look is Snapshot for a command that also tidies up, as one must where no
// daemon runs. Calling sweep deletes the files of sessions that ended long ago.
func (s *Store) Look() (snapshot status.Snapshot, sweep func(), err error) {
	now := time.Now()
	table, problems := s.look(now)
	snapshot = table.Snapshot(math.MaxInt, now)
	snapshot.Problems = withProblems(problems, snapshot.Problems...)
	return snapshot, func() { table.Sweep(now) }, s.readable()
}

// SideProblems lists the side signals of running sessions that are missing or
// have changed. Those sessions rest on their hooks alone.
func (s *Store) SideProblems() []error {
	table, _ := s.look(time.Now())
	return table.Problems()
}
