package callers

import (
	"os"
	"strings"
	"testing"

	"agentlight/internal/proc"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/gate"
)

type process struct {
	parent    int
	command   string
	session   string // in its environment
	namespace string
	around    terminal.Surroundings
}

// machine is a process table. Only the methods that Identify needs are there.
type machine struct {
	proc.Table
	processes map[int]process
}

func (m machine) Stat(pid int) (proc.Info, error) {
	p, runs := m.processes[pid]
	if !runs {
		return proc.Info{}, proc.ErrGone
	}
	info := proc.Info{ID: proc.ID{PID: pid}, Parent: p.parent, Group: pid}
	if p.around.Foreground {
		info.Foreground = pid
	}
	return info, nil
}

func (m machine) Args(pid int) []string    { return strings.Fields(m.processes[pid].command) }
func (m machine) Namespace(pid int) string { return m.processes[pid].namespace }

func (m machine) Getenv(pid int) func(string) string {
	return func(name string) string { return map[string]string{"SESSION": m.processes[pid].session}[name] }
}

func TestWhoACallerIsTakenFor(t *testing.T) {
	const (
		xterm, shell, agent, editor, tmux, client, agentsClient, script = 1, 2, 3, 4, 5, 6, 7, 8
		caller                                                          = 9
	)
	front := func(maker int, clients ...int) terminal.Surroundings {
		return terminal.Surroundings{Foreground: true, Maker: maker, Clients: clients}
	}
	inEditor := terminal.Surroundings{Foreground: true, Maker: editor, Editor: true}
	for name, c := range map[string]struct {
		process
		want gate.Role
	}{
		"a typed command":                   {process{parent: shell, around: front(xterm)}, gate.Script},
		"a cron job":                        {process{}, gate.Script},
		"the panel":                         {process{parent: shell, command: "agentlight panel --popup", around: front(xterm)}, gate.Panel},
		"a link":                            {process{parent: shell, command: "agentlight link"}, gate.Machine},
		"an agent's link":                   {process{parent: agent, command: "agentlight link"}, gate.Agent},
		"the panel in the background":       {process{parent: shell, command: "agentlight panel"}, gate.Script},
		"another program's panel":           {process{parent: shell, command: "python panel", around: front(xterm)}, gate.Script},
		"an agent's command":                {process{parent: agent}, gate.Agent},
		"one in the agent's own terminal":   {process{parent: agent, around: front(xterm)}, gate.Agent},
		"a panel on the agent's pty":        {process{parent: agent, command: "agentlight panel", around: front(agent, agent)}, gate.Agent},
		"a panel in the agent's script(1)":  {process{parent: script, command: "agentlight panel", around: front(script, script)}, gate.Agent},
		"one that has left its agent":       {process{session: "s1"}, gate.Agent},
		"one with an ended session's name":  {process{session: "old"}, gate.Script},
		"an editor's task":                  {process{parent: editor}, gate.Agent},
		"an editor's terminal":              {process{parent: editor, session: "s1", around: inEditor}, gate.Script},
		"a background job there":            {process{parent: editor, around: terminal.Surroundings{Maker: editor, Editor: true}}, gate.Agent},
		"an attached pane of agent's tmux":  {process{parent: tmux, session: "s1", command: "agentlight panel", around: front(tmux, client)}, gate.Panel},
		"a pane that nobody is attached to": {process{parent: tmux, session: "s1", command: "agentlight panel", around: front(tmux)}, gate.Agent},
		"one that the agent is attached to": {process{parent: tmux, session: "s1", around: front(tmux, agentsClient)}, gate.Agent},
		"another pid namespace":             {process{parent: shell, namespace: "inner", around: front(xterm)}, gate.Sandbox},
		"a sandbox that judges itself":      {process{session: "outside"}, gate.Sandbox},
	} {
		m := machine{processes: map[int]process{
			xterm: {}, shell: {parent: xterm}, agent: {parent: shell}, editor: {}, tmux: {session: "s1"}, caller: c.process,
			client: {parent: shell, around: front(xterm)}, agentsClient: {parent: agent, around: front(agent)}, script: {parent: agent},
			os.Getpid(): {command: "agentlight"},
		}}
		system := System{
			Table: m, TerminalOf: func(id proc.ID) terminal.Surroundings { return m.processes[id.PID].around },
			ProgramOf: func(pid int) string { return append(m.Args(pid), "")[0] },
		}
		agents := []Agent{
			{Session: "claude-1", Processes: []proc.ID{{PID: agent}}, Variable: "SESSION", Values: []string{"s1"}},
			{Session: "copilot-1", Processes: []proc.ID{{PID: editor}}, Editor: true},
			{Session: "codex-1", Namespace: "outer", Variable: "SESSION", Values: []string{"outside"}},
		}
		if got := system.Identify(caller, agents); got.Role != c.want || (got.Role == gate.Agent) != (len(got.Sessions) > 0) {
			t.Errorf("%s is taken for %s with %v, want %s", name, got.Caller, got.Sessions, gate.Caller{Role: c.want})
		}
		for _, unnamed := range []int{0, 99} {
			if got := system.Identify(unnamed, agents); got.Role != gate.Sandbox {
				t.Fatalf("pid %d is taken for %s", unnamed, got.Caller)
			}
		}
	}
}
