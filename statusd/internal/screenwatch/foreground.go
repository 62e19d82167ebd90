package screenwatch

import (
	"runtime"
	"slices"
	"strings"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/screenrules"
	"agentlight/internal/text"
)

// program is an agent's outermost process.
type program struct {
	id          proc.ID
	name, title string
	library     *screenrules.Library // that it was identified by
}

// leads reports whether a process is in its terminal's foreground. Windows has
// no groups, so there every process does.
func leads(p proc.Info) bool { return p.Group == p.Foreground }

// findAgent returns the agent that leads the terminal. wrapped says that an
// `agentlight run` does, which reports for itself.
func (f *follower) findAgent(library *screenrules.Library) (found program, wrapped bool) {
	if f.turn.begun() && f.agent.library == library {
		if p, err := f.table.Stat(f.agent.id.PID); err == nil && p.ID == f.agent.id && (leads(p) || f.Agent != "") {
			return f.agent, false
		}
	}
	if f.Agent != "" {
		root, err := f.table.Stat(f.Root)
		if agent, unknown := library.Find(f.Agent); err == nil && unknown == nil {
			found = program{id: root.ID, name: agent.Name, title: agent.DisplayName, library: library}
		}
		return found, false
	}
	leaders, wrapped := f.leaders()
	for _, p := range leaders {
		if agent, ok := library.Identify(p.Name, f.table.Args(p.PID)); ok {
			return program{id: p.ID, name: agent.Name, title: agent.DisplayName, library: library}, false
		}
	}
	return program{}, wrapped
}

// leaders lists the processes whose output the terminal shows, outermost first,
// down to a wrapper if there is one.
func (f *follower) leaders() (list []proc.Info, wrapped bool) {
	root, err := f.table.Stat(f.Root)
	if err != nil {
		return nil, false
	}
	inView := map[int]proc.Info{}
	for _, p := range append([]proc.Info{root}, f.table.Descendants(f.Root)...) {
		parent, known := inView[p.Parent]
		// script, sudo and the wrapper put their child on a terminal of its own,
		// which shows only while they lead theirs.
		nested := known && p.Foreground != parent.Foreground && p.Foreground != 0
		if p.ID != root.ID && (!known || nested && !leads(parent)) {
			continue
		}
		if leads(p) && isWrapper(f.table, p) || nested && f.socket(p) != f.socket(parent) && f.socket(p) != "" {
			return list, true
		}
		inView[p.PID] = p
		if leads(p) {
			list = append(list, p)
		}
	}
	return list, false
}

func isWrapper(table proc.Table, p proc.Info) bool {
	if p.Name != "agentlight" {
		return false
	}
	args := table.Args(p.PID)
	return len(args) > 1 && slices.Contains([]string{"run", "shell"}, args[1])
}

// socket identifies a wrapper whatever its program is called. Only a change in it
// counts: a tmux server started under a wrapper hands it to every pane.
func (f *follower) socket(p proc.Info) string { return f.table.Getenv(p.PID)(pane.WrapperSocket) }

// job is what runs in the terminal's foreground.
type job struct {
	proc.Info                    // the agent's outermost process, or else the job's first
	agent     *screenrules.Agent // nil if no rule file knows the program
	wrapped   bool               // it is another wrapper, which sees the same and is nearer
}

// name drops what follows a space: npm and others put their arguments in their process's name.
func (j job) name() string {
	const maxName = 40
	name, _, _ := strings.Cut(j.Name, " ")
	return text.Clean(name, maxName)
}

// findJob returns the zero job if the group has ended.
func (s *Wrapped) findJob(group int) job {
	first, ok := firstOf(group, s.child.PID)
	if !ok {
		return job{}
	}
	library, _ := s.setup()
	for _, p := range append([]proc.Info{first}, proc.Descendants(first.PID)...) {
		if s.isInnerWrapper(p) {
			return job{Info: first, wrapped: true}
		}
		if agent, ok := library.Identify(p.Name, proc.Args(p.PID)); ok && p.Group == first.Group {
			return job{Info: p, agent: agent}
		}
	}
	return job{Info: first}
}

func firstOf(group, child int) (proc.Info, bool) {
	first, err := proc.Stat(group)
	if err != nil {
		// The head of a pipeline may have ended before the rest.
		rest := proc.Descendants(child)
		if i := slices.IndexFunc(rest, func(p proc.Info) bool { return p.Group == group }); i >= 0 {
			return rest[i], true
		}
		return proc.Info{}, false
	}
	// These shells give a command no group of its own; it is their newest child.
	if first.Name == "pwsh" || runtime.GOOS == "windows" && proc.IsShell(first.Name) {
		for _, p := range proc.Children(group) {
			if p.Start >= first.Start {
				first = p
			}
		}
	}
	return first, true
}

// isInnerWrapper also goes by the name, because Windows hides a process's environment.
func (s *Wrapped) isInnerWrapper(p proc.Info) bool {
	socket := proc.Getenv(p.PID)(pane.WrapperSocket)
	return isWrapper(proc.System, p) || socket != "" && socket != s.pane[pane.WrapperSocket]
}
