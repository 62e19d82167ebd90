package usage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"agentlight/hooks"
)

// Provider is one agent's source of figures. It has scan or fetch, never both.
type Provider struct {
	Agent, Name string
	// Consent names what is read and where it goes. It is empty for a provider
	// that needs no credential.
	Consent string

	scan  func(Reader) ([]Meter, error)
	fetch func(context.Context, Reader) ([]Meter, error)
}

// Providers lists every provider, in the order in which meters are shown.
func Providers() []Provider { return sorted() }

// sorted puts those that read local files first, in the order of the agents.
var sorted = sync.OnceValue(func() []Provider {
	rank := func(p Provider) int {
		if p.scan == nil {
			return math.MaxInt
		}
		return slices.IndexFunc(hooks.Agents(), func(a hooks.Agent) bool { return a.Name == p.Agent })
	}
	return slices.SortedStableFunc(slices.Values(providers), func(a, b Provider) int { return cmp.Compare(rank(a), rank(b)) })
})

// providers is filled by the agents' own files, in the order of their names.
var providers []Provider

// configFolder is where an agent keeps its files.
func (r Reader) configFolder(name string) string {
	agent, _ := hooks.Find(name)
	return agent.Home.Folder(r.Home, r.Getenv)
}

// OnRequest finds a provider that is off until the user consents.
func OnRequest(agent string) (Provider, error) {
	all := Providers()
	i := slices.IndexFunc(all, func(p Provider) bool { return p.Agent == agent })
	switch {
	case i < 0:
		return Provider{}, fmt.Errorf("there is no usage provider %q; see `agentlight usage providers`", agent)
	case all[i].fetch == nil:
		return Provider{}, fmt.Errorf("%s's figures are read from local files and need no consent; the setting usage.enabled turns them on and off", all[i].Name)
	}
	return all[i], nil
}

// errUnattended means that only a source which may raise a dialog is left.
var errUnattended = errors.New("needs the user")

// unsentError is a failure before any request, so the next try need not wait.
type unsentError struct{ error }

// busyError is a provider's request to slow down.
type busyError struct{ retryAfter time.Duration }

func (busyError) Error() string { return "the provider asked for fewer requests (HTTP 429)" }
