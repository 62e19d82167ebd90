package statusd

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"agentlight/internal/advice"
	"agentlight/internal/config"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
	"agentlight/statusd/internal/sessions"
)

// The sources that any reader can find failing, with or without a daemon.
const (
	sourceSettings = "settings"
	sourceState    = "state folder"
	sourceFiles    = "files"
)

// conditions gathers from all goroutines which sources fail, and whether the user is there.
type conditions struct {
	changed chan struct{}
	warn    func(error)

	mu        sync.Mutex
	reporters int
	problems  map[int]status.Problem // by reporter
	presence  resolve.Presence
}

func newConditions(warn func(error)) *conditions {
	return &conditions{changed: make(chan struct{}, 1), warn: warn, problems: map[int]status.Problem{}}
}

// reporter returns the Report for one user of a source. The start of each failure is also a warning.
func (c *conditions) reporter(source string) retry.Report {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reporters++
	id := c.reporters
	return func(err error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		before, failing := c.problems[id]
		if err == nil {
			delete(c.problems, id)
		} else {
			if !failing && !slices.ContainsFunc(c.list(), func(p status.Problem) bool { return p.Source == source }) {
				c.warn(err)
			}
			c.problems[id] = status.NewProblem(source, err)
		}
		if c.problems[id] != before {
			watch.Wake(c.changed)
		}
	}
}

func (c *conditions) list() (problems []status.Problem) {
	for _, id := range slices.Sorted(maps.Keys(c.problems)) {
		problems = withProblems(problems, c.problems[id])
	}
	return problems
}

// withProblems adds those whose source is not yet listed.
func withProblems(list []status.Problem, more ...status.Problem) []status.Problem {
	for _, p := range more {
		if !slices.ContainsFunc(list, func(listed status.Problem) bool { return listed.Source == p.Source }) {
			list = append(list, p)
		}
	}
	return list
}

func (c *conditions) setPresence(p resolve.Presence) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.presence = p
	watch.Wake(c.changed)
}

func (c *conditions) now() evidence.Conditions {
	c.mu.Lock()
	defer c.mu.Unlock()
	return evidence.Conditions{Problems: c.list(), Presence: c.presence}
}

// problemsOf lists what a single look at the files finds wrong.
func (s *Store) problemsOf(table *sessions.Table, settings []error) (problems []status.Problem) {
	if slip := config.SlipIn(settings); slip != nil {
		problems = append(problems, status.NewProblem(sourceSettings, slip))
	}
	if err := s.stateTrouble(table); err != nil {
		problems = append(problems, status.NewProblem(sourceState, err))
	}
	if err := missingFrom(table.Reads.Err()); err != nil {
		problems = append(problems, status.NewProblem(sourceFiles, err))
	}
	return problems
}

// missingFrom adds to a stalled read what it means for the light.
func missingFrom(stalled error) error {
	if stalled == nil {
		return nil
	}
	return fmt.Errorf("rows may lack details or be late, since %w", stalled)
}

// stateTrouble says why the state folder may not hold the truth. It writes nothing.
func (s *Store) stateTrouble(table *sessions.Table) error {
	if err := cmp.Or(s.readable(), table.Unread()); err != nil {
		return advice.With(fmt.Errorf("the light may be out of date: %w", err), "check the file's rights and the limit on open files")
	}
	if files.Full(s.dirs.State) {
		return advice.With(fmt.Errorf("the disk of %s is full, so events may be lost", paths.Short(s.dirs.State)), "free some space")
	}
	return nil
}

// readable keeps a folder that cannot be read from passing for an empty one.
func (s *Store) readable() error {
	f, err := files.Open(s.dirs.Sessions())
	if err == nil {
		return f.Close()
	} else if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return fmt.Errorf("cannot read the sessions: %w", err)
}

// writable tries what a hook does, which also finds a quota or a read-only disk.
func (s *Store) writable() error {
	probe := filepath.Join(s.dirs.Temp(), "probe")
	err := files.Write(probe, []byte("\n"), files.WriteOptions{})
	_ = os.Remove(probe)
	if info, missing := os.Stat(s.dirs.Sessions()); missing == nil && info.Mode().Perm()&0o200 == 0 {
		err = &fs.PathError{Op: "write", Path: s.dirs.Sessions(), Err: fs.ErrPermission}
	}
	return cannotWrite(err)
}

func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return advice.With(fmt.Errorf("events may be lost: %w", err), "make room there, or make it writable")
}
