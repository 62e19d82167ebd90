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

// homeSearch is the state of the search in one config folder.
type homeSearch struct {
	read    slowRead[homeResult]
	watched bool
	ids     []string // of the sessions found there
}

type homeResult struct {
	exists bool
	found  []hooks.Record
}

// addHome has a config folder searched, and followed from then on. One that does not
// exist is dropped again: waiting for it would mean watching the user's whole home.
func (t *Table) addHome(signals agentlogs.Signals, dir string) {
	if signals.Find == nil || !filepath.IsAbs(dir) || len(t.homes) >= maxHomes {
		return
	}
	if h := (home{agent: signals.Agent, dir: filepath.Clean(dir), index: signals.Index(dir)}); t.homes[h] == nil {
		t.homes[h] = &homeSearch{read: slowRead[homeResult]{wanted: true}}
	}
}

func (t *Table) searchHomesAt(index string) {
	for h, search := range t.homes {
		search.read.wanted = search.read.wanted || h.index == index
	}
}

// searchHomes searches the config folders that may have changed, and takes up the searches that have returned.
func (t *Table) searchHomes() {
	world := t.world()
	for h, search := range t.homes {
		if !t.settings.SideSignals {
			t.dropHome(h)
			continue
		}
		search.read.wanted = search.read.wanted || t.searchAgain
		result, ok := search.read.advance(t, h.dir, func() homeResult {
			_, err := os.Stat(h.dir)
			return homeResult{err == nil, agentlogs.For(h.agent).Find(world, h.dir)}
		}, func() {})
		switch {
		case !ok:
		case !search.watched && !result.exists:
			t.dropHome(h)
		case !search.watched:
			search.watched = true
			t.watchPath(h.index, true)
			fallthrough
		default:
			t.takeFound(search, result.found)
		}
	}
	t.searchAgain = false
}

func (t *Table) dropHome(h home) {
	search := t.homes[h]
	search.read.abandon()
	t.takeFound(search, nil)
	if search.watched {
		t.watchPath(h.index, false)
	}
	delete(t.homes, h)
}

func (t *Table) takeFound(search *homeSearch, found []hooks.Record) {
	var ids []string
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
	for _, id := range search.ids {
		if !slices.Contains(ids, id) {
			t.touch(id).found = nil
		}
	}
	search.ids = ids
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
