// Package callers finds out what kind of process is at the other end of a
// connection, for the gate to judge.
package callers

import (
	"context"
	"os"
	"runtime"
	"slices"

	"agentlight/internal/proc"
	"agentlight/internal/terminal"
	"agentlight/internal/text"
	"agentlight/statusd/internal/gate"
)

// Agent is the session of one tracked agent.
type Agent struct {
	Session string // its row's id
	Name    string // for people
	// Processes are those that run it, and Namespace is where their pids hold.
	Processes []proc.ID
	Namespace string
	// Editor is set if its process is an editor, which is also above the user's own terminals.
	Editor bool
	// Variable names the session to the commands that it runs, with one of the Values.
	Variable string
	Values   []string
}

// Identity is a caller, with the sessions that it belongs to if it is an agent.
type Identity struct {
	gate.Caller
	Sessions []string
	// NoTerminal is set for a process that is known to have none.
	NoTerminal bool
}

// System is what Identify asks of the machine.
type System struct {
	proc.Table
	// ProgramOf returns the file name of a process's program.
	ProgramOf func(pid int) string
	// TerminalOf describes a process's terminal.
	TerminalOf func(proc.ID) terminal.Surroundings
}

// Here is this machine.
func Here(ctx context.Context) System {
	return System{proc.System, proc.Program, func(id proc.ID) terminal.Surroundings { return terminal.Around(ctx, id) }}
}

// Identify says what the process is. A pid of 0 is a peer that the system could not name.
func (sys System) Identify(pid int, agents []Agent) Identity {
	sandbox := func(why string) Identity { return Identity{Caller: gate.Caller{Role: gate.Sandbox, Why: why}} }
	info, err := sys.Stat(pid)
	if pid <= 0 || err != nil {
		return sandbox("its process cannot be named")
	}
	if sys.Namespace(pid) != sys.Namespace(0) {
		return sandbox("it runs in another pid namespace")
	}
	owners := sys.ownersOf(info, agents, maxNesting)
	if len(owners) == 0 {
		return Identity{Caller: gate.Caller{Role: sys.roleOfPerson(info)}, NoTerminal: info.Foreground == 0 && runtime.GOOS != "windows"}
	}
	// With no daemon, a sandboxed command judges itself, and only its agent's namespace gives it away.
	if slices.ContainsFunc(owners, func(a Agent) bool { return a.Namespace != "" && a.Namespace != sys.Namespace(pid) }) {
		return sandbox("it runs in another pid namespace than its agent")
	}
	who := Identity{Caller: gate.Caller{Role: gate.Agent, Why: text.Clean(owners[0].Name, 40) + " started it"}}
	for _, owner := range owners {
		who.Sessions = append(who.Sessions, owner.Session)
	}
	return who
}

// maxNesting bounds the terminals within terminals, which can form a ring.
const maxNesting = 6

// ownersOf returns the agents that a process is, descends from, or carries the variable of.
// It returns none for a process in the foreground of a terminal that a person has open.
func (sys System) ownersOf(process proc.Info, agents []Agent, nesting int) []Agent {
	lineage := slices.AppendSeq([]proc.Info{process}, proc.Ancestors(sys.Table, process.PID))
	// depth is how far above the process an agent is, or -1.
	depth := func(a Agent) int {
		return slices.IndexFunc(lineage, func(p proc.Info) bool { return slices.Contains(a.Processes, p.ID) })
	}
	getenv := sys.Getenv(process.PID)
	owners := slices.DeleteFunc(slices.Clone(agents), func(a Agent) bool {
		return depth(a) < 0 && (a.Variable == "" || !slices.Contains(a.Values, getenv(a.Variable)))
	})
	if len(owners) == 0 || nesting == 0 {
		return owners
	}

	around := sys.TerminalOf(process.ID)
	maker := slices.IndexFunc(lineage, func(p proc.Info) bool { return p.PID == around.Maker })
	// The terminal in which an agent runs is open to a person too, but what the agent starts there is the agent's.
	agentsTerminal := slices.ContainsFunc(owners, func(a Agent) bool { return depth(a) >= 0 && depth(a) < maker })
	if !around.Foreground || maker < 0 || agentsTerminal {
		return owners
	}
	inEditor := around.Editor || !slices.ContainsFunc(owners, func(a Agent) bool { return !a.Editor })
	shownToPerson := slices.ContainsFunc(around.Clients, func(pid int) bool {
		client, err := sys.Stat(pid)
		return err == nil && len(sys.ownersOf(client, agents, nesting-1)) == 0
	})
	if inEditor || shownToPerson {
		return nil
	}
	return owners
}

// roleOfPerson is for a process that is no agent's. Two of our own commands have roles of their own.
func (sys System) roleOfPerson(process proc.Info) gate.Role {
	program, args := sys.ProgramOf(process.PID), sys.Args(process.PID)
	switch ours := program != "" && (program == "agentlight" || program == sys.ProgramOf(os.Getpid())); {
	case !ours || len(args) < 2:
	case args[1] == "panel" && process.Group == process.Foreground:
		return gate.Panel
	case args[1] == "link":
		return gate.Machine
	}
	return gate.Script
}
