package sessions

import "agentlight/internal/proc"

// process is one whose end matters to an entry or an evidence file.
type process struct {
	alive   bool
	lineage []proc.ID    // itself and its launchers, once asked for
	users   map[any]bool // *entry or *evidenceFile
}

func (b *Board) depend(id proc.ID, user any, on bool) {
	p := b.processes[id]
	if p == nil && on {
		alive, checked := b.checked[id]
		p = &process{alive: alive || !checked && id.AliveIn(b.Processes), users: map[any]bool{}}
		b.processes[id] = p
		b.watchProcess(id, p, true)
	}
	if on {
		p.users[user] = true
	} else if p != nil {
		if delete(p.users, user); len(p.users) == 0 {
			b.watchProcess(id, p, false)
			delete(b.processes, id)
		}
	}
}

func (b *Board) watchProcess(id proc.ID, p *process, on bool) {
	if b.Watcher != nil && p.alive {
		b.Watcher.WatchProcess(id, on)
	}
}

func (b *Board) alive(id proc.ID) bool {
	p := b.processes[id]
	return p != nil && p.alive
}

func (b *Board) lineage(id proc.ID) []proc.ID {
	p := b.processes[id]
	if p.lineage == nil {
		p.lineage = []proc.ID{id}
		for info, err := b.Processes.Stat(id.PID); err == nil && len(p.lineage) < wrapperDepth; {
			if info, err = b.Processes.Stat(info.Parent); err == nil {
				p.lineage = append(p.lineage, info.ID)
			}
		}
	}
	return p.lineage
}

// Exited takes note of the end of a watched process.
func (b *Board) Exited(id proc.ID) {
	p := b.processes[id]
	if p == nil {
		return
	}
	b.watchProcess(id, p, false)
	p.alive = false
	var files []string
	for user := range p.users {
		switch user := user.(type) {
		case *entry:
			b.dirty[user] = true
		case *evidenceFile:
			files = append(files, user.path)
		}
	}
	for _, path := range files {
		b.loadEvidence(path)
	}
}
