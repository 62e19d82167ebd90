package sessions

import "agentlight/internal/proc"

// process is one whose end matters to an entry or an evidence file.
type process struct {
	alive   bool
	lineage []proc.ID    // itself and its launchers, once asked for
	users   map[any]bool // *entry or *evidenceFile
}

func (t *Table) depend(id proc.ID, user any, on bool) {
	p := t.processes[id]
	if p == nil && on {
		alive, checked := t.checked[id]
		p = &process{alive: alive || !checked && id.AliveIn(t.Processes), users: map[any]bool{}}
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
	if p.lineage == nil {
		p.lineage = []proc.ID{id}
		for info := range proc.Ancestors(t.Processes, id.PID) {
			if len(p.lineage) == wrapperDepth {
				break
			}
			p.lineage = append(p.lineage, info.ID)
		}
	}
	return p.lineage
}

// Exited takes note of the end of a watched process.
func (t *Table) Exited(id proc.ID) {
	p := t.processes[id]
	if p == nil {
		return
	}
	t.watchProcess(id, p, false)
	p.alive = false
	var files []string
	for user := range p.users {
		switch user := user.(type) {
		case *entry:
			t.dirty[user] = true
		case *evidenceFile:
			files = append(files, user.path)
		}
	}
	for _, path := range files {
		t.loadEvidence(path)
	}
}
