package statusd

import (
	"context"
	"fmt"

	"agentlight/internal/watch"
	"agentlight/statusd/internal/evidence"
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
	fleet := remote.Fleet{Evidence: evidence.NewWriter(d.store.dirs), Warn: d.warn}
	defer fleet.Apply(ctx, nil)
	apply := func() {
		// A list that cannot be read, as in mid-edit, leaves the connections as they are.
		if remotes, err := d.store.Remotes(); err != nil {
			d.warn(err)
		} else {
			fleet.Apply(ctx, remotes)
		}
	}
	var edited <-chan struct{}
	watch, err := watch.NewFiles()
	if err != nil {
		d.warn(fmt.Errorf("a change to the remotes will need a restart: %w", err))
	} else {
		defer watch.Close()
		watch.AddFile(remote.Path(d.store.dirs))
		watch.AddFile(remote.Target(d.store.dirs))
		edited = watch.Ready()
	}
	apply()
	for {
		select {
		case _, open := <-updates:
			if !open {
				return
			}
		case <-edited:
			if len(watch.Take()) > 0 {
				apply()
			}
		}
	}
}
