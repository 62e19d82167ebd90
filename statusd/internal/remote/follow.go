package remote

import (
	"context"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/link"
)

const (
	firstRetry = time.Second
	maxRetry   = time.Minute
	// Repeated failed logins get an address banned.
	maxRefusedRetry = 15 * time.Minute
	// A connection that lasted this long starts the back-off afresh.
	steady = 30 * time.Second
)

// Follow stays connected until ctx ends, and publishes each change. A lost
// host has a Problem and no sessions. While it is connected, it is among the links.
func (r Remote) Follow(ctx context.Context, links *Links, cardsChanged func(), publish func(evidence.HostReport)) {
	var (
		last     evidence.HostReport
		times    clock
		failures int
		shared   bool
		doubt    string // it stays until the host is back
	)
	name := text.Clean(r.Name, maxName)
	tell := func(problem string, news hostStatus, statesOnly bool) {
		next := evidence.HostReport{
			Host:     status.Host{Name: name, Problem: problem, Since: last.Host.Since, StatesOnly: statesOnly},
			Sessions: news.sessions, Problems: news.problems,
		}
		if next.Host.Since.IsZero() || (problem == "") != (last.Host.Problem == "") {
			next.Host.Since = time.Now().UTC()
		}
		if !reflect.DeepEqual(next, last) {
			last = next
			publish(next)
		}
	}
	for {
		var connected time.Time
		var cards uint64
		current := new(connection)
		err := r.connect(ctx, shared, func(news hostStatus, client *link.Client) {
			times.adjust(news.sessions, connected.IsZero(), time.Now())
			if connected.IsZero() {
				connected, current.client = time.Now(), client
			}
			links.take(name, current, news)
			tell("", news, client == nil)
			if news.cardChanges != cards {
				cards = news.cardChanges
				cardsChanged()
			}
		})
		links.byHost.Delete(name)
		if ctx.Err() != nil {
			return
		}
		problem := err.Error()
		if current.unsettled.Load() {
			doubt = "; the outcome of your last answer there is unknown"
		} else if !connected.IsZero() {
			doubt = ""
		}
		tell(problem+doubt, hostStatus{sessions: []status.Session{}}, false)
		if !connected.IsZero() && time.Since(connected) > steady {
			failures = 0
		}
		// A host that wants a password or a second factor can still be reached
		// through a master connection that the user has opened.
		refused := errors.Is(err, errRefused)
		shared = shared || refused
		wait := retryAfter(failures, refused)
		failures++
		if !retry.Sleep(ctx, wait+rand.N(wait/4)) {
			return
		}
	}
}

func retryAfter(failures int, refused bool) time.Duration {
	if refused {
		return min(firstRetry<<min(4*failures, 12), maxRefusedRetry)
	}
	return min(firstRetry<<min(failures, 12), maxRetry)
}

// Probe connects once, and returns the number of sessions there.
func (r Remote) Probe(ctx context.Context) (int, error) {
	count, err := r.probe(ctx, false)
	if errors.Is(err, errRefused) {
		return r.probe(ctx, true)
	}
	return count, err
}

func (r Remote) probe(ctx context.Context, shared bool) (int, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	count := -1
	err := r.connect(ctx, shared, func(news hostStatus, _ *link.Client) {
		count = len(news.sessions)
		cancel()
	})
	if count < 0 {
		return 0, err
	}
	return count, nil
}

// Fleet follows a changing list of remotes and keeps their evidence. Its
// methods are for one goroutine.
type Fleet struct {
	Evidence     *evidence.Writer
	Links        *Links
	CardsChanged func()
	stops        map[Remote]func()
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
		defer f.Evidence.Remove(key)
		r.Follow(ctx, f.Links, f.CardsChanged, func(news evidence.HostReport) { f.Evidence.Put(key, evidence.File{Remote: &news}) })
	}()
	return func() { cancel(); <-done }
}
