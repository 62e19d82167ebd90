package sessions

import "agentlight/internal/proc"

// process is a process whose end matters to some entries or evidence files, its users.
type process struct {
	alive   bool
	lineage []proc.ID    // itself and its launchers, once asked for
	users   map[any]bool // *entry, sideUser or *evidenceFile
}

// statCache is a process table that describes each process only once.
type statCache struct {
	proc.Table
	known map[int]statResult
}

type statResult struct {
	info proc.Info
	err  error
}

func (c statCache) Stat(pid int) (proc.Info, error) {
	result, ok := c.known[pid]
	if !ok {
		result.info, result.err = c.Table.Stat(pid)
		c.known[pid] = result
	}
	return result.info, result.err
}

// depend adds a user to a process, or with on unset removes it. A process is watched while it has users.
func (t *Table) depend(id proc.ID, user any, on bool) {
	p := t.processes[id]
	if p == nil && on {
		p = &process{alive: proc.AliveIn(t.stats, id), users: map[any]bool{}}
		t.processes[id] = p
		t.watchProcess(id, p, true)
	}
	if on {
		p.users[user] = true
	} else if p != nil {
		delete(p.users, user)
		if len(p.users) == 0 {
			t.watchProcess(id, p, false)
			delete(t.processes, id)
		}
	}
}

func (t *Table) watchProcess(id proc.ID, p *process, on bool) {
	if t.Watcher != nil && p.alive {
		t.Watcher.WatchProcess(id, on)
	}
}

func (t *Table) alive(id proc.ID) bool {
	p := t.processes[id]
	return p != nil && p.alive
}

func (t *Table) lineage(id proc.ID) []proc.ID {
	p := t.processes[id]
	if p != nil && p.lineage != nil {
		return p.lineage
	}
	lineage := []proc.ID{id}
	for info := range proc.Ancestors(t.stats, id.PID) {
		if len(lineage) == wrapperDepth {
			break
		}
		lineage = append(lineage, info.ID)
	}
	if p != nil {
		p.lineage = lineage
	}
	return lineage
}

// findSandboxed finds a sandboxed session's process by its start time, which is
// the same in every namespace. It finds none in a namespace that cannot be seen from here.
func (t *Table) findSandboxed(e *entry) []proc.ID {
	r := e.record()
	if r.Unseen.Start != 0 && (e.sandboxedAs != r.Unseen || len(e.sandboxed) == 0) {
		e.sandboxedAs, e.sandboxed = r.Unseen, nil
		for _, p := range t.Processes.All() {
			if p.Start == r.Unseen.Start && t.Processes.Namespace(p.PID) == r.Namespace {
				e.sandboxed = append(e.sandboxed, p.ID)
			}
		}
	}
	return e.sandboxed
}

// sideUser stands for an entry among the users of one of its sideProcesses.
type sideUser struct{ *entry }

// Exited takes note of the end of a watched process.
func (t *Table) Exited(id proc.ID) {
	p := t.processes[id]
	if p == nil {
		return
	}
	t.watchProcess(id, p, false)
	p.alive = false
	delete(t.stats.known, id.PID)
	var files []string
	for user := range p.users {
		switch user := user.(type) {
		case *entry:
			t.dirty[user] = true
		case sideUser:
			t.dirty[user.entry] = true
		case *evidenceFile:
			files = append(files, user.path)
		}
	}
	for _, path := range files {
		t.loadEvidence(path)
	}
}

func (t *Table) hasTerminal(id proc.ID) bool {
	info, _ := t.stats.Stat(id.PID)
	return info.Foreground != 0
}
