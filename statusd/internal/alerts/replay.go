package alerts

import (
	"slices"
	"time"

	"agentlight/internal/status"
)

const (
	// settling is how long after a start rows are still being found.
	settling = 3 * time.Second
	// A row that appears with a state older than staleRow is not news. A known row
	// gets the longer staleChange: the agent's own reviewer may hold a request first.
	staleRow    = 10 * time.Second
	staleChange = 5 * time.Minute
	// slept is how far past its time an alert may be, on either clock.
	slept = 30 * time.Second
)

// replay returns why a change is old news, or "" if it is not.
func (p *Policy) replay(before, s status.Session, first bool) string {
	age, appeared := p.now.Wall.Sub(s.Since), before.ID == ""
	switch {
	case first:
		return whyAtStart
	case s.Host != "":
		// Another machine's clock says nothing about age.
		if appeared && !p.steady[s.Host] {
			return whyReconnect
		}
	case p.now.Up < settling && readByDaemon(s.Source):
		return whyAtStart
	case appeared && age > staleRow:
		return whyStale
	case age > staleChange && before.State != status.AwaitingInput: // a request may have queued behind another
		return whyStale
	}
	return ""
}

// readByDaemon reports whether a source's evidence is lost with the daemon, so
// that the next one finds it afresh and dates it anew.
func readByDaemon(source status.Source) bool {
	return source == status.FromScreen || source == status.FromPrompt || source == status.FromSocket
}

// steadyHosts names the hosts that were connected before and have stayed so.
// A host's rows arrive in the same update as the news of its connection.
func steadyHosts(before, now []status.Host) map[string]bool {
	steady := map[string]bool{}
	for _, host := range now {
		steady[host.Name] = host.Problem == "" && slices.ContainsFunc(before, func(was status.Host) bool {
			return was.Name == host.Name && was.Problem == "" && was.Since.Equal(host.Since)
		})
	}
	return steady
}

// overslept reports whether a suspend came between an alert's start and now.
// The monotonic clock stands still in one on some systems, and runs on others.
func (p *Policy) overslept(a *alert) bool {
	ran := p.now.Up - a.began.Up
	return p.now.Up-a.due > slept || p.now.Wall.Sub(a.began.Wall)-ran > slept
}
