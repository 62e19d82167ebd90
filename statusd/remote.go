package statusd

import (
	"context"
	"time"

	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/stall"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/remote"
)

// Remote is another machine, container or WSL distribution whose sessions the
// daemon merges into the list.
type Remote = remote.Remote

// ProgramSources says where Remote.Install finds the programs.
type ProgramSources = remote.Sources

// InstalledProgram is the usual path of agentlight on a host that was set up from here.
const InstalledProgram = remote.InstalledProgram

// Remotes lists the remotes. Snapshot.Hosts tells how each connection is doing.
func Remotes(dirs paths.Dirs) ([]Remote, error) { return remote.Load(dirs) }

// AddRemote stores a remote, in the place of one with its name. A running daemon connects at once.
func AddRemote(dirs paths.Dirs, r Remote) error { return remote.Add(dirs, r) }

// RemoveRemote forgets a remote, and with it its sessions.
func RemoveRemote(dirs paths.Dirs, name string) error { return remote.Remove(dirs, name) }

// runRemotes keeps one connection to each remote in the list.
func runRemotes(ctx context.Context, d *Daemon, updates <-chan Update) {
	fleet := remote.Fleet{Evidence: d.evidence, Links: &d.core.links, CardsChanged: d.core.board.cardsChanged}
	defer fleet.Apply(ctx, nil)
	report := d.reporter("remotes")
	defer report(nil)
	var backoff retry.Backoff
	var again <-chan time.Time // a cause such as a stalled mount goes with no change of the file
	apply := func() {
		again = nil
		// A list that cannot be read, as in mid-edit, leaves the connections as they are.
		if pause := backoff.Try(func() error {
			remotes, err := remote.Load(d.store.dirs)
			if err == nil {
				fleet.Apply(ctx, remotes)
			}
			return err
		}); pause > 0 {
			again = time.After(pause)
		}
		report(backoff.Err)
	}
	reads := stall.NewGroup()
	list := watch.NewForeign(reads)
	defer list.Close()
	list.Set(remote.Path(d.store.dirs), true)
	list.Set(remote.Target(d.store.dirs), true)
	apply()
	for restarts := 0; ; {
		select {
		case u, open := <-updates:
			if !open {
				return
			} else if u.restarts != restarts {
				restarts = u.restarts
				apply()
			}
		case <-again:
			apply()
		case <-reads.C:
			reads.Deliver()
		case <-list.Ready():
			if len(list.Take()) > 0 {
				apply()
			}
		}
	}
}
