package statusd

import (
	"context"

	"agentlight/internal/paths"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/remote"
)

// Remote is another machine, container or WSL distribution whose sessions the
// daemon merges into the list.
type Remote = remote.Remote

// Remotes lists the remotes. Snapshot.Hosts tells how each connection is doing.
func Remotes(dirs paths.Dirs) ([]Remote, error) { return remote.Load(dirs) }

// AddRemote stores a remote, in the place of one with its name. A running daemon connects at once.
func AddRemote(dirs paths.Dirs, r Remote) error { return remote.Add(dirs, r) }

// RemoveRemote forgets a remote, and with it its sessions.
func RemoveRemote(dirs paths.Dirs, name string) error { return remote.Remove(dirs, name) }

// runRemotes keeps one connection to each remote in the list.
func runRemotes(ctx context.Context, d *Daemon, updates <-chan Update) {
	fleet := remote.Fleet{Evidence: d.evidence}
	defer fleet.Apply(ctx, nil)
	report := d.reporter("remotes")
	defer report(nil)
	apply := func() {
		// A list that cannot be read, as in mid-edit, leaves the connections as they are.
		remotes, err := Remotes(d.store.dirs)
		report(err)
		if err == nil {
			fleet.Apply(ctx, remotes)
		}
	}
	list := watch.NewFiles()
	defer list.Close()
	list.AddFile(remote.Path(d.store.dirs))
	list.AddFile(remote.Target(d.store.dirs))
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
		case <-list.Ready():
			if len(list.Take()) > 0 {
				apply()
			}
		}
	}
}
