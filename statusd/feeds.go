package statusd

import (
	"context"
	"slices"
	"sync"
	"time"

	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/sessions"
)

const (
	// maxFed bounds the threads of one feed that have evidence. The one that changed longest ago is dropped.
	maxFed = 128
	// feedTries is how often a feed that fails at once is tried. The files still serve without it.
	feedTries = 5
)

// followFeeds listens to agents' own daemons for as long as they run sessions.
func followFeeds(ctx context.Context, d *daemon, updates <-chan Update) {
	var running sync.WaitGroup
	defer running.Wait()
	writer := evidence.NewWriter(d.store.dirs)
	stops := map[sessions.Feed]context.CancelFunc{}
	for u := range updates {
		for feed, stop := range stops {
			if !slices.Contains(u.feeds, feed) {
				stop()
				delete(stops, feed)
			}
		}
		for _, feed := range u.feeds {
			if stops[feed] == nil {
				ctx, stop := context.WithCancel(ctx)
				stops[feed] = stop
				running.Go(func() { followFeed(ctx, feed, writer) })
			}
		}
	}
}

func followFeed(ctx context.Context, feed sessions.Feed, writer evidence.Writer) {
	for failures := 0; failures < feedTries; failures++ {
		relay := feedRelay{agent: feed.Agent, writer: writer, levels: map[string]agentlogs.Observation{}}
		_ = agentlogs.For(feed.Agent).Feed(ctx, feed.Home, relay.tell)
		if len(relay.levels) > 0 {
			failures = 0
		}
		for id := range relay.levels {
			relay.withdraw(id)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second << failures):
		}
	}
}

// feedRelay writes what one connection hears to the evidence folder.
type feedRelay struct {
	agent  string
	writer evidence.Writer
	levels map[string]agentlogs.Observation
}

func (r feedRelay) tell(session string, level agentlogs.Observation) {
	id := status.ID(r.agent, session)
	if last := r.levels[id]; last.State == level.State && last.Kind == level.Kind {
		return
	}
	r.levels[id] = level
	if level.State == "" || r.writer.Put("feed "+id, evidence.File{Observation: &evidence.Observation{
		Source: status.FromSocket, Agent: r.agent, Session: id, State: level.State, Kind: level.Kind, Since: level.Since,
	}}) != nil {
		r.withdraw(id) // an older observation would be wrong by now
	}
	if len(r.levels) > maxFed {
		for other, old := range r.levels {
			if old.Since.Before(r.levels[id].Since) {
				id = other
			}
		}
		r.withdraw(id)
	}
}

func (r feedRelay) withdraw(id string) {
	delete(r.levels, id)
	_ = r.writer.Remove("feed " + id) // if it stays, it ends with this process
}
