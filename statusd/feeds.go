package statusd

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"agentlight/internal/advice"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
	"agentlight/statusd/internal/sessions"
)

// maxFed bounds the threads of one feed that have evidence. The one that changed longest ago is dropped.
const maxFed = 128

// followFeeds listens to agents' own daemons for as long as they run sessions, and only while answers
// are on: Codex's daemon puts the name of each client that it has had into its requests to the model.
func followFeeds(ctx context.Context, d *Daemon, updates <-chan Update) {
	var running sync.WaitGroup
	defer running.Wait()
	stops := map[sessions.Feed]context.CancelFunc{}
	for u := range updates {
		if !u.Settings.Answers.Enabled || !u.Settings.Details.Enabled {
			u.feeds = nil
		}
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
				running.Go(func() { d.followFeed(ctx, feed) })
			}
		}
	}
}

func (d *Daemon) followFeed(ctx context.Context, feed sessions.Feed) {
	backoff := retry.Backoff{Report: d.reporter(feed.Agent + " daemon")}
	backoff.Until(ctx, func() error {
		relay := feedRelay{agent: feed.Agent, writer: d.evidence, told: map[string]resolve.OwnStatus{}}
		defer func() { // the hooks and the agent's files say more than an old status
			for id := range relay.told {
				relay.withdraw(id)
			}
		}()
		err := agentlogs.For(feed.Agent).Feed(ctx, feed.Home, func(session string, current resolve.OwnStatus) {
			backoff.Reset()
			relay.tell(session, current)
		})
		return advice.With(fmt.Errorf("cannot listen to the daemon of %s, so approvals may show late: %w", feed.Agent, err), "restart it if this lasts")
	})
}

// feedRelay writes what one connection hears to the evidence folder.
type feedRelay struct {
	agent  string
	writer *evidence.Writer
	told   map[string]resolve.OwnStatus
}

func (r feedRelay) tell(session string, current resolve.OwnStatus) {
	id := status.ID(r.agent, session)
	if last := r.told[id]; last.State == current.State && last.Kind == current.Kind {
		return
	}
	r.told[id] = current
	if current.State == "" {
		r.withdraw(id)
		return
	}
	r.writer.Put("feed "+id, evidence.File{Observation: &resolve.Observation{
		Source: status.FromSocket, Agent: r.agent, Session: id, State: current.State, Kind: current.Kind, Since: current.Since,
	}})
	if len(r.told) > maxFed {
		for other, old := range r.told {
			if old.Since.Before(r.told[id].Since) {
				id = other
			}
		}
		r.withdraw(id)
	}
}

func (r feedRelay) withdraw(id string) {
	delete(r.told, id)
	r.writer.Remove("feed " + id)
}
