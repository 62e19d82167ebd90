package sessions

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
)

func (t *Table) loadAllEvidence() {
	paths := map[string]bool{}
	for path := range t.evidence {
		paths[path] = true
	}
	files, err := os.ReadDir(t.Dirs.Evidence())
	t.unreadable(err)
	for _, file := range files {
		if file.Type().IsRegular() {
			paths[filepath.Join(t.Dirs.Evidence(), file.Name())] = true
		}
	}
	for path := range paths {
		t.loadEvidence(path)
	}
}

func (t *Table) loadEvidence(path string) {
	read, err := evidence.Read(path) // a damaged file counts as empty
	if t.unreadable(err) {
		return
	}
	file, old := &evidenceFile{File: read, path: path}, t.evidence[path]
	file.foreign = read.Namespace != "" && read.Namespace != t.Namespace
	t.dependOn(file, true)
	lapsed := file.foreign && untouchedFor(path) > forgetForeign
	if old != nil {
		t.apply(old, false)
		t.dependOn(old, false)
	}
	if !lapsed && !slices.ContainsFunc(file.needs(), func(id proc.ID) bool { return !t.alive(id) }) {
		t.apply(file, true)
		return
	}
	// A command may be in a sandbox, where every writer outside seems dead.
	if ours := file.Namespace == t.Namespace; (ours || t.Daemon) && file.Writer.PID != 0 && !t.alive(file.Writer) {
		t.orphans = append(t.orphans, path)
	}
	t.dependOn(file, false)
}

// forgetForeign is how long evidence counts when its writer cannot be seen.
const forgetForeign = 24 * time.Hour

func untouchedFor(path string) time.Duration {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return time.Since(info.ModTime())
}

// needs lists the processes that must live for the file to count.
func (f *evidenceFile) needs() []proc.ID {
	if f.foreign {
		return nil
	}
	if f.Observation != nil && f.Observation.Process.PID != 0 {
		return []proc.ID{f.Writer, f.Observation.Process}
	}
	return []proc.ID{f.Writer}
}

func (t *Table) dependOn(file *evidenceFile, on bool) {
	for _, id := range file.needs() {
		if id.PID != 0 {
			t.depend(id, file, on)
		}
	}
}

// apply adds what an evidence file says to the table, or with on unset removes it.
func (t *Table) apply(file *evidenceFile, on bool) {
	delete(t.evidence, file.path)
	delete(t.hosts, file.path)
	if on {
		t.evidence[file.path] = file
	}
	if file.Conditions != nil && on {
		t.setConditions(*file.Conditions)
	} else if file.Conditions != nil {
		t.setConditions(evidence.Conditions{})
	}
	if remote := file.Remote; remote != nil {
		if on {
			t.hosts[file.path] = remote
		}
		for i, session := range remote.Sessions {
			if e := t.touch(session.ID); on {
				e.remote = &remote.Sessions[i]
			} else {
				e.remote = nil
			}
		}
		t.hostsChanged = true
	}
	if file.Observation != nil {
		t.noteInTerminal(file.anchor())
		t.observations.set(file.anchor(), file, on)
		t.assign(file)
		for e := range t.byAnchor[file.anchor()] {
			if r := e.record(); r != nil && len(r.Candidates) > 1 {
				t.dirty[e] = true // see findTerminal
			}
		}
	}
}

// noteInTerminal starts to index an agent's sessions by process, which costs a read of each one's ancestors.
func (t *Table) noteInTerminal(a anchor) {
	if _, hooked := hooks.Find(a.name); hooked && !t.inTerminals[a.name] {
		t.inTerminals[a.name] = true
		for _, e := range t.entries {
			t.dirty[e] = true
		}
	}
}

func (f *evidenceFile) anchor() anchor {
	if f.Observation.Session != "" {
		return anchor{name: f.Observation.Session}
	}
	if f.foreign {
		return anchor{f.Observation.Agent, f.Observation.Process, f.Namespace}
	}
	return anchor{name: f.Observation.Agent, process: f.Observation.Process}
}

// assign hands an observation to the row that it is about.
func (t *Table) assign(file *evidenceFile) {
	owner := t.ownerOf(file)
	if owner == file.owner {
		return
	}
	if old := file.owner; old != nil {
		old.observed = slices.DeleteFunc(old.observed, func(f *evidenceFile) bool { return f == file })
		t.dirty[old] = true
		if owner != nil && old.record() != nil && owner.record() == nil {
			owner.announcedUntil = file.Observation.Since
		}
	}
	file.owner = owner
	if owner != nil {
		owner.observed = append(owner.observed, file)
		slices.SortFunc(owner.observed, func(a, b *evidenceFile) int { return strings.Compare(a.path, b.path) })
		t.dirty[owner] = true
	}
}

// ownerOf prefers a session that has not ended, then the one nearest to the
// observed process, then the one updated last.
func (t *Table) ownerOf(file *evidenceFile) *entry {
	if t.evidence[file.path] != file || t.shownByHost(file) {
		return nil
	}
	a := file.anchor()
	var best *entry
	unsure := false
	for e := range t.byAnchor[a] {
		r := e.record()
		if r == nil {
			continue // it is about to be linked anew
		}
		if a.process.PID != 0 && r.Process.PID == 0 && len(r.Candidates) > 0 {
			unsure = true
		} else if best == nil || cmp.Or(
			cmp.Compare(oneIf(best.record().Ended), oneIf(r.Ended)), cmp.Compare(depth(best, a), depth(e, a)),
			cmp.Compare(r.Updated, best.record().Updated), cmp.Compare(r.Started, best.record().Started),
			strings.Compare(e.id, best.id)) > 0 {
			best = e
		}
	}
	// If some session may run in this process, a new row for the observation could show that session twice.
	unsure = unsure || best == nil && file.foreign && len(t.byAnchor[anchor{name: a.name, namespace: a.namespace}]) > 0
	if unsure && best != nil && best.record().Ended {
		return nil
	}
	if best != nil || unsure || a.process.PID == 0 {
		return best
	}
	id := status.ID(a.name, strconv.Itoa(a.process.PID)+" "+strconv.FormatInt(a.process.Start, 10))
	// A viewer's own dialog, such as the one about trust, is all that it needs a row for.
	viewer := file.Observation.State != status.AwaitingInput && agentlogs.For(a.name).IsViewer(t.Processes, a.process.PID)
	if e := t.entries[id]; e != nil && !viewer {
		return e
	}
	if viewer {
		return nil
	}
	// It may be a client that has just attached to one of the agent's sessions.
	for _, e := range t.entries {
		if r := e.record(); r != nil && r.Agent == a.name {
			t.dirty[e] = true
		}
	}
	return t.touch(id)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// depth is the number of launchers between the entry's own process and the anchor's.
func depth(e *entry, a anchor) int {
	return slices.Index(e.anchors, a) - slices.IndexFunc(e.anchors, func(a anchor) bool { return a.process.PID != 0 })
}
