package sessions

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/evidence"
)

func (b *Board) loadAllEvidence() {
	paths := map[string]bool{}
	for path := range b.evidence {
		paths[path] = true
	}
	files, _ := os.ReadDir(b.Dirs.Evidence())
	for _, file := range files {
		if file.Type().IsRegular() {
			paths[filepath.Join(b.Dirs.Evidence(), file.Name())] = true
		}
	}
	for path := range paths {
		b.loadEvidence(path)
	}
}

func (b *Board) loadEvidence(path string) {
	read, _ := evidence.Read(path) // one that cannot be used says nothing
	file, old := &evidenceFile{File: read, path: path}, b.evidence[path]
	b.dependOn(file, true)
	if old != nil {
		b.file(old, false)
		b.dependOn(old, false)
	}
	if !slices.ContainsFunc(file.needs(), func(id proc.ID) bool { return !b.alive(id) }) {
		b.file(file, true)
		return
	}
	// A reader that only looks once may be in a sandbox, where every writer seems dead.
	if b.Watcher != nil && file.Writer.PID != 0 && !b.alive(file.Writer) {
		_ = os.Remove(path)
	}
	b.dependOn(file, false)
}

// needs lists the processes without which the file says nothing.
func (f *evidenceFile) needs() []proc.ID {
	if f.Sighting != nil && f.Sighting.Process.PID != 0 {
		return []proc.ID{f.Writer, f.Sighting.Process}
	}
	return []proc.ID{f.Writer}
}

func (b *Board) dependOn(file *evidenceFile, on bool) {
	for _, id := range file.needs() {
		if id.PID != 0 {
			b.depend(id, file, on)
		}
	}
}

// file puts what an evidence file says on the board, or takes it off.
func (b *Board) file(file *evidenceFile, on bool) {
	delete(b.evidence, file.path)
	delete(b.hosts, file.path)
	if on {
		b.evidence[file.path] = file
	}
	if remote := file.Remote; remote != nil {
		if on {
			b.hosts[file.path] = remote.Host
		}
		for i, session := range remote.Sessions {
			if e := b.touch(session.ID); on {
				e.remote = &remote.Sessions[i]
			} else {
				e.remote = nil
			}
		}
	}
	if file.Sighting != nil {
		b.noteSighted(file.anchor())
		b.sightings.set(file.anchor(), file, on)
		b.assign(file)
	}
}

// noteSighted has an agent's sessions filed under their processes from now on.
func (b *Board) noteSighted(a anchor) {
	if _, hooked := hooks.Find(a.name); hooked && !b.sighted[a.name] {
		b.sighted[a.name] = true
		for _, e := range b.entries {
			b.dirty[e] = true
		}
	}
}

func (f *evidenceFile) anchor() anchor {
	if f.Sighting.Session != "" {
		return anchor{name: f.Sighting.Session}
	}
	return anchor{name: f.Sighting.Agent, process: f.Sighting.Process}
}

// assign hands a sighting to the row that it is about.
func (b *Board) assign(file *evidenceFile) {
	owner := b.ownerOf(file)
	if owner == file.owner {
		return
	}
	if old := file.owner; old != nil {
		old.seen = slices.DeleteFunc(old.seen, func(f *evidenceFile) bool { return f == file })
		b.dirty[old] = true
	}
	if file.owner = owner; owner != nil {
		owner.seen = append(owner.seen, file)
		slices.SortFunc(owner.seen, func(a, b *evidenceFile) int { return strings.Compare(a.path, b.path) })
		b.dirty[owner] = true
	}
}

// ownerOf prefers the session nearest to the sighted process, then the one that spoke last.
func (b *Board) ownerOf(file *evidenceFile) *entry {
	if b.evidence[file.path] != file {
		return nil
	}
	a := file.anchor()
	var best *entry
	unsure := false
	for e := range b.byAnchor[a] {
		r := e.record()
		if r == nil {
			continue // it is about to be linked anew
		}
		if a.process.PID != 0 && r.Process.PID == 0 {
			unsure = true
		} else if best == nil || cmp.Or(
			cmp.Compare(depth(best, a), depth(e, a)),
			cmp.Compare(r.Updated, best.record().Updated), cmp.Compare(r.Started, best.record().Started),
			strings.Compare(e.id, best.id)) > 0 {
			best = e
		}
	}
	// Where a session may be this process's, a row of its own could be a second one.
	if best != nil || unsure || a.process.PID == 0 {
		return best
	}
	id := status.ID(a.name, strconv.Itoa(a.process.PID)+" "+strconv.FormatInt(a.process.Start, 10))
	if e := b.entries[id]; e != nil {
		return e
	}
	return b.touch(id)
}

// depth is how far above the entry's own process the anchor stands.
func depth(e *entry, a anchor) int {
	return slices.Index(e.anchors, a) - slices.IndexFunc(e.anchors, func(a anchor) bool { return a.process.PID != 0 })
}
