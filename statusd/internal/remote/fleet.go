package remote

import (
	"context"
	"slices"

	"agentlight/statusd/internal/evidence"
)

// Fleet follows a changing list of remotes and keeps their evidence. Its
// methods are for one goroutine.
type Fleet struct {
	Evidence evidence.Writer
	Warn     func(error)
	stops    map[Remote]func()
}

// Apply starts and stops connections to match the list; unchanged ones go on.
// An empty list stops them all.
func (f *Fleet) Apply(ctx context.Context, remotes []Remote) {
	for r, stop := range f.stops {
		if !slices.Contains(remotes, r) {
			stop()
			delete(f.stops, r)
		}
	}
	if f.stops == nil {
		f.stops = map[Remote]func(){}
	}
	for _, r := range remotes {
		if f.stops[r] == nil {
			f.stops[r] = f.start(ctx, r)
		}
	}
}

func (f *Fleet) start(ctx context.Context, r Remote) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done, key := make(chan struct{}), "remote "+r.Name
	go func() {
		defer close(done)
		r.Follow(ctx, func(news evidence.Remote) {
			if err := f.Evidence.Put(key, evidence.File{Remote: &news}); err != nil {
				f.Warn(err)
				_ = f.Evidence.Remove(key) // no rows are better than old ones
			}
		})
		if err := f.Evidence.Remove(key); err != nil {
			f.Warn(err)
		}
	}()
	return func() { cancel(); <-done }
}
