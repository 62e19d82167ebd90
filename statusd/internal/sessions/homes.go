package sessions

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"agentlight/hooks"
	"agentlight/internal/proc"
	"agentlight/statusd/internal/agentlogs"
)

// maxHomes bounds the config folders that are searched for sessions without hooks.
const maxHomes = 32

// home is one config folder of one agent.
type home struct{ agent, dir, index string }

func (t *Table) searchUsualHomes() {
	for _, signals := range agentlogs.All() {
		if signals.Find == nil || !t.settings.SideSignals {
			continue
		}
		agent, _ := hooks.Find(signals.Agent)
		t.addHome(signals, agent.Home.Folder(t.Home, t.Getenv))
		t.addHome(signals, agent.Home.Folder(t.Home, func(string) string { return "" }))
	}
}

// addHome starts to follow a config folder. One that does not exist is left
// out: waiting for it would mean watching the user's whole home.
func (t *Table) addHome(signals agentlogs.Signals, dir string) {
	if signals.Find == nil || !filepath.IsAbs(dir) || len(t.homes) >= maxHomes {
		return
	}
	h := home{agent: signals.Agent, dir: filepath.Clean(dir), index: signals.Index(dir)}
	if _, known := t.homes[h]; known {
		return
	}
	if _, err := os.Stat(dir); err == nil {
		t.homes[h] = nil
		t.watchPath(h.index, true)
		t.search(h)
	}
}

func (t *Table) searchHomesAt(index string) {
	for h := range t.homes {
		if h.index == index {
			t.search(h)
		}
	}
}

func (t *Table) search(h home) {
	before := t.homes[h]
	var ids []string
	if t.settings.SideSignals {
		found := agentlogs.For(h.agent).Find(t.world(), h.dir)
		slices.SortFunc(found, func(a, b hooks.Record) int { return cmp.Compare(a.Process.Start, b.Process.Start) })
		for _, r := range found {
			if t.needsProcessInID(r, slices.Contains(ids, r.ID())) {
				r.Place = hooks.PlaceOf(r.Process)
			}
			ids = append(ids, r.ID())
			if e := t.entries[r.ID()]; e == nil || !reflect.DeepEqual(e.found, &r) {
				t.touch(r.ID()).found = &r
			}
		}
		t.homes[h] = ids
	} else {
		delete(t.homes, h)
		t.watchPath(h.index, false)
	}
	for _, id := range before {
		if !slices.Contains(ids, id) {
			t.touch(id).found = nil
		}
	}
}

// needsProcessInID is true if another process holds the same conversation, so that the hooks would
// put the process into this session's id. claimed says that this search has already found the usual id.
func (t *Table) needsProcessInID(r hooks.Record, claimed bool) bool {
	placed := r
	placed.Place = hooks.PlaceOf(r.Process)
	own, usual := t.entries[placed.ID()], t.entries[r.ID()]
	if own != nil && own.written != nil {
		return true
	}
	if usual != nil && usual.written != nil {
		holder := usual.written
		// An agent's file may name the child of the process that its hooks name.
		info, _ := t.stats.Stat(r.Process.PID)
		if holder.Session == r.Session && (holder.Process == r.Process || holder.Process.PID == info.Parent || holder.Process.PID == 0) {
			return false
		}
		claimed = claimed || holder.Session != r.Session || !holder.Ended && proc.AliveIn(t.stats, holder.Process)
	}
	return claimed || own != nil && own.found != nil
}
