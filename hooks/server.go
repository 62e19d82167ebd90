package hooks

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/stall"
	"agentlight/internal/status"
)

// Some agents run the hooks of all terminals in one server, with the first
// terminal's environment. Neither the hook's ancestors nor its variables then
// say which terminal shows the session, so it is looked for among all processes.

// terminals are the agent's terminal programs that use the session's config folder.
type terminals struct {
	all     []proc.ID
	resumed []proc.ID // its command line names the session
	fitting []proc.ID // it can have opened the session
}

// runsInServer reports whether the hook's runner was started with the word that makes it a server.
func (r *Record) runsInServer(e event, in Invocation, word string) bool {
	if word == "" || e.runner.ID == r.Process && r.Runner == (proc.ID{}) {
		return false
	}
	return e.runner.ID == r.Runner || hasWord(in.Processes.Args(e.runner.PID), word)
}

// attachThroughServer ties the record to its terminal, or to those that it may be in.
// It returns false if no terminal has been seen to hold the session.
func (r *Record) attachThroughServer(e event, in Invocation, find func() terminals) bool {
	r.Runner = e.runner.ID
	known := append([]proc.ID{r.Process}, r.Candidates...)
	known = slices.DeleteFunc(known, func(id proc.ID) bool { return id == proc.ID{} })
	held := slices.ContainsFunc(known, func(id proc.ID) bool { return proc.AliveIn(in.Processes, id) })
	// Only a start or a prompt proves that some terminal is attached. A turn goes on
	// without one, and its events must not hand the row to a neighbour.
	attached := e.actor == "" && (e.kind == sessionStart || e.kind == prompt && !held)
	// A second terminal that resumed the session keeps it when the first has gone.
	takenOver := !held && len(known) > 0 && e.kind == ask && len(find().resumed) > 0
	if !attached && !takenOver {
		if len(r.Candidates) > 1 && r.typedByHand(e, in.Now) {
			r.showIn(typedInto(r.Candidates, in), in)
		}
		return len(known) > 0
	}
	r.Process, r.Candidates, r.Pane, r.Headless = proc.ID{}, nil, nil, false
	found := find()
	if len(found.resumed) > 0 {
		found.fitting = found.resumed
	}
	switch {
	case len(found.fitting) > 0:
		r.showIn(typedInto(found.fitting, in), in)
	case len(found.all) > 0: // it works in another folder than it was started in
		r.Candidates = found.all
	default: // a client with no terminal
		r.Candidates = []proc.ID{e.runner.ID}
	}
	r.Candidates = r.Candidates[:min(len(r.Candidates), maxOpen)]
	return true
}

// showIn ties the record to the one terminal program, or lists the several that it may be in.
func (r *Record) showIn(programs []proc.ID, in Invocation) {
	r.Candidates = programs
	if len(programs) == 1 {
		r.Process, r.Candidates, r.Pane = programs[0], nil, pane.FromEnv(in.Processes.Getenv(programs[0].PID))
	}
}

// typedByHand is true for a prompt that did not wait in a queue for the end of the turn before.
func (r *Record) typedByHand(e event, now time.Time) bool {
	return e.kind == prompt && e.actor == "" && !r.Turn.Open() && MillisOf(now)-r.Turn.Closed > repeatWithin
}

// typedInto leaves out the programs that cannot have taken a prompt just now: those that have
// ended, or have had no key for a while. If that is true of all, it tells nothing.
func typedInto(programs []proc.ID, in Invocation) []proc.ID {
	const recently = 12 * time.Second // the time of a key is up to 8 s behind
	typed := slices.DeleteFunc(slices.Clone(programs), func(id proc.ID) bool {
		key := in.Processes.LastInput(id.PID)
		return !proc.AliveIn(in.Processes, id) || !key.IsZero() && in.Now.Sub(key) > recently
	})
	if len(typed) == 0 {
		return programs
	}
	return typed
}

// Bind ties a record to the one of its Candidates that was seen to show it. It is no event, so Updated stays.
func (s Store) Bind(r Record, program proc.ID, processes proc.Table) error {
	release, err := s.lock(status.ID(r.Agent, r.Session), 0)
	if err != nil {
		return err
	}
	defer release()
	if r, err = s.Read(r.ID()); err != nil || !slices.Contains(r.Candidates, program) {
		return err
	}
	r.showIn([]proc.ID{program}, Invocation{Processes: processes})
	return files.Write(s.Path(r.ID()), r.encode(), files.WriteOptions{TempDir: s.dirs.Temp(), Fleeting: true})
}

// otherFolderWait is the longest that the folder of another session, which may be on a lost mount, holds a hook up.
const otherFolderWait = 250 * time.Millisecond

// terminals lists the agent's processes that have none of the given words among their arguments.
func (d definition) terminals(e event, in Invocation, except ...string) (found terminals) {
	for _, p := range in.Processes.All() {
		// A package manager may have renamed the program, and then the server is likely to have that name too.
		if !strings.HasPrefix(p.Name, d.name) && p.Name != e.runner.Name {
			continue
		}
		args, cwd := in.Processes.Args(p.PID), in.Processes.Cwd(p.PID)
		if hasWord(args, except...) || !d.usesHome(Invocation{Getenv: in.Processes.Getenv(p.PID)}, cwd, e.home) {
			continue
		}
		found.all = append(found.all, p.ID)
		if hasWord(args, e.session) {
			found.resumed = append(found.resumed, p.ID)
		}
		folder := workFolder(cwd, args, d.file.get("process").Get("folder_args").Texts())
		// One that is stopped cannot have sent a prompt.
		if !p.Stopped && folder != "" && (folder == e.cwd || stall.Same(otherFolderWait, folder, e.cwd)) {
			found.fitting = append(found.fitting, p.ID)
		}
	}
	return found
}

// usesHome is true also for a program whose environment cannot be read.
func (d definition) usesHome(program Invocation, cwd, home string) bool {
	folder := d.home().Folder(program.userHome(), func(name string) string {
		value := program.Getenv(name)
		if value != "" && !filepath.IsAbs(value) && value[0] != '~' {
			return filepath.Join(cwd, value)
		}
		return value
	})
	return home == "" || !filepath.IsAbs(folder) || folder == home || stall.Same(otherFolderWait, folder, home)
}

// workFolder is where a program works: its own directory, or the one that a flag gives.
func workFolder(cwd string, args, flags []string) string {
	for i, arg := range args {
		flag, dir, joined := strings.Cut(arg, "=")
		if !joined && i+1 < len(args) {
			dir = args[i+1]
		}
		if dir == "" || !slices.Contains(flags, flag) {
			continue
		}
		if filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(cwd, dir)
	}
	return cwd
}
