package statusd

import (
	"context"
	"errors"
	"os"
	"reflect"
	"runtime"
	"sync"
	"time"

	"agentlight/hooks"
	"agentlight/internal/desktop/keyring"
	"agentlight/internal/paths"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/usage"
)

type (
	// Usage is the document of `usage --json`: the meters, and why any are missing or stale.
	Usage = usage.Report
	// Meter is one usage figure. Its methods write and draw it by kind.
	Meter = usage.Meter
)

// UsageProvider is one source of meters.
type UsageProvider struct {
	Agent   string `json:"agent"`
	Name    string `json:"agent_name"`
	Enabled bool   `json:"enabled"`
	// Consent names what is read and where it goes. It is empty for a provider
	// that only reads local files.
	Consent string `json:"consent,omitempty"`
}

// UsageStore keeps the usage meters. It needs no daemon.
type UsageStore struct{ store *Store }

// OpenUsage returns the meters in the given folders.
func OpenUsage(dirs paths.Dirs) UsageStore { return UsageStore{Open(dirs)} }

func (s UsageStore) reader() usage.Reader {
	settings := s.store.Settings()
	home, _ := os.UserHomeDir()
	return usage.Reader{
		Dirs: s.store.dirs, Settings: settings, Home: home, OS: runtime.GOOS, Getenv: os.Getenv, Now: time.Now,
		Reported: hooks.NewStore(s.store.dirs).Quotas,
		Keyring: func(ctx context.Context, service, account string) (string, error) {
			return keyring.Secret{Service: service, Account: account}.Get(ctx)
		},
	}
}

// Read returns the meters. It reads only files.
func (s UsageStore) Read() Usage { return s.reader().Read() }

// Fetch asks each provider that has the user's consent, unless it was asked
// too recently. Call it only when the user asks, since it may open the keyring.
// A provider's own failure is no error: it shows in Read.
func (s UsageStore) Fetch(ctx context.Context) error {
	reader, providers := s.reader(), usage.Providers()
	reader.Attended = true
	errs := make([]error, len(providers))
	var fetches sync.WaitGroup
	for i, p := range providers {
		fetches.Go(func() { _, errs[i] = reader.Fetch(ctx, p) })
	}
	fetches.Wait()
	return errors.Join(errs...)
}

// Providers lists every provider.
func (s UsageStore) Providers() []UsageProvider {
	reader := s.reader()
	var providers []UsageProvider
	for _, p := range usage.Providers() {
		enabled := reader.Settings.Usage.Enabled && (p.Consent == "" || reader.Consented(p))
		providers = append(providers, UsageProvider{p.Agent, p.Name, enabled, p.Consent})
	}
	return providers
}

// UsageOnRequest names the agents whose providers are off until the user consents.
func UsageOnRequest() (agents []string) {
	for _, p := range usage.Providers() {
		if p.Consent != "" {
			agents = append(agents, p.Agent)
		}
	}
	return agents
}

// Consent records the user's answer to a provider's Consent. Withdrawing
// it also forgets the provider's figures.
func (s UsageStore) Consent(agent string, given bool) error {
	p, err := usage.OnRequest(agent)
	if err != nil {
		return err
	}
	return s.reader().Consent(p, given)
}

// Watch calls show at once and whenever the meters change, until ctx ends.
// Its only timer is for the next reset.
func (s UsageStore) Watch(ctx context.Context, show func(Usage)) error {
	watch := watch.NewFiles()
	defer watch.Close()
	watch.Add(usage.Folder(s.store.dirs))
	watch.Add(hooks.NewStore(s.store.dirs).QuotaFolder())
	watch.AddFile(s.store.dirs.Settings())
	var shown Usage
	var scanned []any
	for {
		// The agents' own files are read again only if something that bears on them changed.
		reader := s.reader()
		read := reader.Stored
		if inputs := []any{reader.Settings.Usage, reader.Settings.SideSignals, reader.Reported()}; !reflect.DeepEqual(inputs, scanned) {
			read, scanned = reader.Read, inputs
		}
		if report := read(); !reflect.DeepEqual(report, shown) {
			shown = report
			show(report)
		}
		var reset <-chan time.Time
		if next := shown.NextReset(); !next.IsZero() {
			reset = time.After(time.Until(next))
		}
		for changed := false; !changed; {
			select {
			case <-ctx.Done():
				return nil
			case <-reset:
				changed = true
			case <-watch.Ready():
				changed = len(watch.Take()) > 0
			}
		}
	}
}

// runUsage refreshes an agent's meters after that agent did something, so it
// neither reads nor asks at rest.
func runUsage(ctx context.Context, d *Daemon, updates <-chan Update) {
	var plan usage.Plan
	for {
		var due <-chan time.Time
		if next := plan.Next(); !next.IsZero() {
			due = time.After(time.Until(next))
		}
		select {
		case update, open := <-updates:
			if !open {
				return
			} else if update.Settings.Usage.Enabled {
				plan.Note(update.Changes, time.Now())
			}
		case <-due:
			if err := plan.Run(ctx, (UsageStore{d.store}).reader()); err != nil {
				d.warn(err)
			}
		}
	}
}
