package tray

import (
	"path/filepath"
	"time"

	"agentlight/hookinstaller"
	"agentlight/internal/desktop"
	"agentlight/internal/watch"
)

// setUp is how the machine is set up. It is zero in a tray that offers no set-up.
type setUp struct {
	agents  []hookinstaller.Agent
	atLogin bool
	checked time.Time
}

// recheckAfter is how old the set-up may be when the menu changes anyway.
// That catches a config edited by hand, with no watch on the agents' busy folders.
const recheckAfter = time.Minute

// watchSetUp keeps the set-up current, also through commands in a terminal.
func (t *tray) watchSetUp() {
	watcher, err := watch.NewFiles()
	if err != nil {
		t.warn(err)
		return
	}
	defer watcher.Close()
	watcher.AddFile(filepath.Join(t.dirs.State, "installs.json")) // the installer's receipts
	if place := desktop.AutostartStatus().Place; filepath.IsAbs(place) {
		watcher.AddFile(place)
	}
	// The receipts are written before the config, so a change is read again once it has settled.
	var settled <-chan time.Time
	for stale := true; ; {
		if stale {
			now := setUp{hookinstaller.New(t.dirs).Agents(), desktop.AutostartStatus().On, time.Now()}
			t.tell(func(f *facts) { f.setUp = now })
		}
		select {
		case <-t.ctx.Done():
			return
		case <-t.recheck:
			stale = true
		case <-settled:
			stale = true
		case <-watcher.Ready():
			stale = len(watcher.Take()) > 0
			if stale {
				settled = time.After(time.Second)
			}
		}
	}
}
