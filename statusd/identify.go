package statusd

import (
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/statusd/internal/callers"
)

// identityLife is how long one finding serves a caller that only reads, as the panel does for each row.
const identityLife = 2 * time.Second

// asProcess returns the Service of a process on this machine. A pid of 0 is a peer that could not be named.
func (c *core) asProcess(pid int) gated {
	var (
		mu    sync.Mutex
		who   callers.Identity
		found time.Time
	)
	// Should the process end and leave its connection to a child, its pid may pass to a stranger.
	first, _ := proc.Stat(pid)
	return gated{c, func(ctx context.Context, fresh bool) callers.Identity {
		mu.Lock()
		defer mu.Unlock()
		if fresh || time.Since(found) > identityLife {
			if !proc.Alive(first.ID) {
				pid = 0
			}
			who, found = callers.Here(ctx).Identify(pid, c.trackedAgents()), time.Now()
		}
		return who
	}}
}

// trackedAgents lists the agents that have a record, hidden ones too, and those that only a screen has seen.
func (c *core) trackedAgents() (agents []callers.Agent) {
	recorded := map[string]bool{}
	entries, _ := os.ReadDir(c.store.dirs.Sessions())
	for _, entry := range entries {
		id, _ := hooks.IDOf(entry.Name())
		if record, err := hooks.NewStore(c.store.dirs).Read(id); err == nil {
			recorded[id] = true
			if agent, live := agentOf(record); live {
				agents = append(agents, agent)
			}
		}
	}
	table, _ := c.store.look(time.Now())
	for _, row := range table.Live() { // an agent that dismisses its own row is still an agent
		if recorded[row.ID] || row.Process.PID == 0 {
			continue
		}
		// A terminal also reports long commands and password prompts, which are no agents.
		if _, err := c.rules.current().Find(row.Agent); err == nil {
			agents = append(agents, callers.Agent{Session: row.ID, Name: row.AgentName, Processes: []proc.ID{row.Process}})
		}
	}
	return agents
}

func agentOf(record hooks.Record) (_ callers.Agent, live bool) {
	r := record.SeenFrom(proc.Namespace(0))
	definition, _ := hooks.Find(r.Agent)
	processes := slices.DeleteFunc(append([]proc.ID{r.Process, r.Runner}, r.Candidates...), func(id proc.ID) bool { return id.PID == 0 })
	return callers.Agent{
		Session: r.ID(), Name: definition.Title, Processes: processes, Namespace: r.Namespace, Editor: r.Lapses,
		Variable: definition.SessionEnv, Values: append([]string{r.Session}, r.Subagents...),
	}, !r.Reported() && (len(processes) == 0 && !r.Ended || slices.ContainsFunc(processes, proc.Alive))
}
