package statusd

import (
	"context"

	"agentlight/internal/watch"
	"agentlight/statusd/internal/remote"
)

// Remote is another machine, container or WSL distribution whose sessions the
// daemon merges into the list.
type Remote = remote.Remote

// Remotes lists the remotes. Snapshot.Hosts tells how each connection is doing.
func (s *Store) Remotes() ([]Remote, error) { return remote.Load(s.dirs) }

// AddRemote stores a remote, in the place of one with its name. A running daemon connects at once.
func (s *Store) AddRemote(r Remote) error { return remote.Add(s.dirs, r) }

// RemoveRemote forgets a remote, and with it its sessions.
func (s *Store) RemoveRemote(name string) error { return remote.Remove(s.dirs, name) }

// runRemotes keeps one connection to each remote in the list.
func runRemotes(ctx context.Context, d *daemon, updates <-chan Update) {
	fleet := remote.Fleet{Evidence: d.evidence}
	defer fleet.Apply(ctx, nil)
	report := d.reporter("remotes")
	defer report(nil)
	apply := func() {
		// A list that cannot be read, as in mid-edit, leaves the connections as they are.
		remotes, err := d.store.Remotes()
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
