package sessions

import "agentlight/internal/proc"

// process is one whose end matters to an entry or an evidence file.
type process struct {
	alive   bool
	lineage []proc.ID    // itself and its launchers, once asked for
	users   map[any]bool // *entry, helperOf or *evidenceFile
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

func (t *Table) depend(id proc.ID, user any, on bool) {
	p := t.processes[id]
	if p == nil && on {
		p = &process{alive: id.AliveIn(t.stats), users: map[any]bool{}}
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

// seenFromOutside finds a sandboxed session's process by its start time, which is
// the same in every namespace. That serves only to join it with its terminal.
func (t *Table) seenFromOutside(e *entry) []proc.ID {
	r := e.record()
	if e.outsideOf != r.Unseen {
		e.outsideOf, e.outside = r.Unseen, nil
		for _, p := range t.Processes.All() {
			if p.Start == r.Unseen.Start && t.Processes.Namespace(p.PID) == r.Namespace {
				e.outside = append(e.outside, p.ID)
			}
		}
	}
	return e.outside
}

// helperOf is an entry as the user of a client or a stop hook.
type helperOf struct{ *entry }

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
		case helperOf:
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
