package usage

import (
	"cmp"
	"context"
	"errors"
	"time"

	"agentlight/internal/status"
)

const (
	settle = 2 * time.Second  // an agent writes its figures a moment after its hook runs
	rescan = 15 * time.Second // the least time between two refreshes of one provider
)

// Plan decides when the daemon refreshes each provider. The zero Plan has nothing to do.
type Plan struct {
	due, done map[string]time.Time // by agent
}

// Note plans a refresh for each agent on this machine whose state changed.
func (p *Plan) Note(changes []status.Change, now time.Time) {
	if p.due == nil {
		p.due, p.done = map[string]time.Time{}, map[string]time.Time{}
	}
	for _, provider := range Providers() {
		for _, c := range changes {
			if cmp.Or(c.After.Agent, c.Before.Agent) == provider.Agent && c.Before.Host+c.After.Host == "" &&
				c.Before.State != c.After.State && p.due[provider.Agent].IsZero() {
				p.due[provider.Agent] = now.Add(max(settle, p.done[provider.Agent].Add(rescan).Sub(now)))
			}
		}
	}
}

// Next is when Run has work, or the zero time.
func (p *Plan) Next() (next time.Time) {
	for _, due := range p.due {
		if next.IsZero() || due.Before(next) {
			next = due
		}
	}
	return next
}

// Run refreshes the providers that are due. One that may not be asked yet is asked once it may.
func (p *Plan) Run(ctx context.Context, r Reader) (failed error) {
	for _, provider := range Providers() {
		if due, planned := p.due[provider.Agent]; !planned || due.After(r.Now()) {
			continue
		}
		tooSoon, err := r.Refresh(ctx, provider)
		failed = errors.Join(failed, err)
		delete(p.due, provider.Agent)
		p.done[provider.Agent] = r.Now()
		if tooSoon > 0 {
			p.due[provider.Agent] = r.Now().Add(tooSoon)
		}
	}
	return failed
}
