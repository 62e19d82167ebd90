package screenwatch

import (
	"slices"

	"agentlight/internal/pane"
	"agentlight/internal/proc"
	"agentlight/internal/screenrules"
)

// processes is the process table.
type processes interface {
	stat(pid int) (proc.Info, error)
	descendants(pid int) []proc.Info // each after its parent
	args(pid int) []string
	getenv(pid int, name string) string
	cwd(pid int) string
}

type system struct{}

func (system) stat(pid int) (proc.Info, error)    { return proc.Stat(pid) }
func (system) descendants(pid int) []proc.Info    { return proc.Descendants(pid) }
func (system) args(pid int) []string              { return proc.Args(pid) }
func (system) getenv(pid int, name string) string { return proc.Getenv(pid)(name) }
func (system) cwd(pid int) string                 { return proc.Cwd(pid) }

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
		if p, err := f.table.stat(f.agent.id.PID); err == nil && p.ID == f.agent.id && (leads(p) || f.Agent != "") {
			return f.agent, false
		}
	}
	if f.Agent != "" {
		root, err := f.table.stat(f.Root)
		if agent, unknown := library.Find(f.Agent); err == nil && unknown == nil {
			found = program{id: root.ID, name: agent.Name, title: agent.DisplayName, library: library}
		}
		return found, false
	}
	leaders, wrapped := f.leaders()
	for _, p := range leaders {
		if agent, ok := library.Identify(p.Name, f.table.args(p.PID)); ok {
			return program{id: p.ID, name: agent.Name, title: agent.DisplayName, library: library}, false
		}
	}
	return program{}, wrapped
}

// leaders lists the processes whose output the terminal shows, outermost first,
// down to a wrapper if there is one.
func (f *follower) leaders() (list []proc.Info, wrapped bool) {
	root, err := f.table.stat(f.Root)
	if err != nil {
		return nil, false
	}
	inView := map[int]proc.Info{}
	for _, p := range append([]proc.Info{root}, f.table.descendants(f.Root)...) {
		parent, known := inView[p.Parent]
		// script, sudo and the wrapper put their child on a terminal of its own,
		// which shows only while they lead theirs.
		nested := known && p.Foreground != parent.Foreground && p.Foreground != 0
		if p.ID != root.ID && (!known || nested && !leads(parent)) {
			continue
		}
		if leads(p) && f.isWrapper(p) || nested && f.socket(p) != f.socket(parent) && f.socket(p) != "" {
			return list, true
		}
		if inView[p.PID] = p; leads(p) {
			list = append(list, p)
		}
	}
	return list, false
}

func (f *follower) isWrapper(p proc.Info) bool {
	if p.Name != "agentlight" {
		return false
	}
	args := f.table.args(p.PID)
	return len(args) > 1 && slices.Contains([]string{"run", "shell"}, args[1])
}

// socket gives away a wrapper under any name. The variable alone does not: a
// tmux server started under a wrapper hands it to every pane.
func (f *follower) socket(p proc.Info) string { return f.table.getenv(p.PID, pane.WrapperSocket) }
