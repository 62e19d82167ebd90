package sessions

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"agentlight/statusd/internal/agentlogs"
)

// maxHomes bounds the config folders that are searched for sessions without hooks.
const maxHomes = 32

// home is one config folder of one agent.
type home struct{ agent, dir, index string }

func (b *Board) searchUsualHomes() {
	for _, signals := range agentlogs.All() {
		if signals.Find == nil || !b.settings.SideSignals {
			continue
		}
		b.addHome(signals, b.Getenv(signals.HomeVariable))
		if b.Home != "" {
			b.addHome(signals, filepath.Join(b.Home, signals.HomeName))
		}
	}
}

// addHome starts to follow a config folder. One that does not exist is left
// out: waiting for it would mean watching the user's whole home.
func (b *Board) addHome(signals agentlogs.Signals, dir string) {
	if signals.Find == nil || !filepath.IsAbs(dir) || len(b.homes) >= maxHomes {
		return
	}
	h := home{agent: signals.Agent, dir: filepath.Clean(dir), index: signals.Index(dir)}
	if _, known := b.homes[h]; known {
		return
	}
	if _, err := os.Stat(dir); err == nil {
		b.homes[h] = nil
		b.watchPath(h.index, true)
		b.search(h)
	}
}

func (b *Board) searchHomesAt(index string) {
	for h := range b.homes {
		if h.index == index {
			b.search(h)
		}
	}
}

func (b *Board) search(h home) {
	before := b.homes[h]
	var ids []string
	if b.settings.SideSignals {
		for _, r := range agentlogs.For(h.agent).Find(b.world(), h.dir) {
			ids = append(ids, r.ID())
			if e := b.entries[r.ID()]; e == nil || !reflect.DeepEqual(e.found, &r) {
				b.touch(r.ID()).found = &r
			}
		}
		b.homes[h] = ids
	} else {
		delete(b.homes, h)
		b.watchPath(h.index, false)
	}
	for _, id := range before {
		if !slices.Contains(ids, id) {
			b.touch(id).found = nil
		}
	}
}
