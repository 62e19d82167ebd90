package alerts

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/internal/advice"
	"agentlight/internal/config"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/internal/watch"
)

// This file lists what keeps a push from working, for as long as it does.

// tokenWait is how long a look for problems waits for the keyring.
const tokenWait = time.Second

// inClear reports whether others on the network could read what is sent to the target.
func (t Target) inClear() bool {
	u, err := url.Parse(t.url)
	if err != nil {
		return true
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	// Go uses no proxy for exactly these hosts.
	return u.Scheme != "https" && u.Hostname() != "localhost" && !ip.IsLoopback()
}

// refusal is the error for tokens that would travel in clear, or nil.
func (t Target) refusal(tokens []string) error {
	if !t.inClear() || !t.required && !slices.ContainsFunc(tokens, func(token string) bool { return token != "" }) {
		return nil
	}
	fix := "set push." + t.Name + "_url to an https:// address"
	if !t.required {
		fix += ", or remove the token with `agentlight notify token delete " + t.secrets[0] + "`"
	}
	return advice.New("its token would go over http:// to another machine, so nothing is sent", fix)
}

func (t Target) cannotPush(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot push to %s: %w", t.Name, err)
}

// addressed is Targets with Pushover, whose address can be wrong before it is switched on.
func addressed(settings config.Push) []Target {
	settings.Pushover = settings.PushoverURL != ""
	return Targets(settings)
}

// AnyInClear reports whether Refusals has anything to look into.
func AnyInClear(settings config.Push) bool {
	return slices.ContainsFunc(addressed(settings), Target.inClear)
}

// refusals returns, by service, why its push would be refused. It asks the keyring
// only about an http:// address of another machine.
func (s Sender) refusals(ctx context.Context, settings config.Push) map[string]error {
	ctx, cancel := context.WithTimeout(ctx, tokenWait)
	defer cancel()
	refused := map[string]error{}
	for _, t := range addressed(settings) {
		var tokens []string
		if t.inClear() && !t.required {
			tokens, _ = s.tokens(ctx, t) // one that cannot be had is not sent
		}
		refused[t.Name] = t.cannotPush(t.refusal(tokens))
	}
	return refused
}

// Refusals lists the services whose token would go over http:// to another machine.
func Refusals(ctx context.Context, settings config.Push) (problems []status.Problem) {
	refused := Sender{}.refusals(ctx, settings)
	for _, service := range services() {
		if err := refused[service]; err != nil {
			problems = append(problems, status.NewProblem(status.PushSource+service, err))
		}
	}
	return problems
}

func services() []string { return everyService.Services() }

// Mended tells the daemon that a service's last failure may no longer hold, since a test has got
// through or a token has changed. It takes the name of the service, or of one of its tokens.
func Mended(dirs paths.Dirs, name string) error {
	service, _, _ := strings.Cut(name, "-")
	if !slices.Contains(services(), service) {
		return nil
	}
	return files.Write(filepath.Join(dirs.Path(paths.PushMended), service), nil, files.WriteOptions{})
}

// pushProblems is the Alerter's part of this.
type pushProblems struct {
	refusals map[string]retry.Report // by service
	checks   worker
}

// pushChanged forgets the failures of the old addresses, and looks at the new ones.
func (a *Alerter) pushChanged(settings config.Push) {
	for _, outbox := range a.outboxes {
		outbox.Report(nil)
	}
	if outbox := a.outboxes["ntfy"]; outbox != nil && settings.NtfyURL != a.world.Settings.Push.NtfyURL {
		outbox.forgetShown() // nothing more goes to an address that the user has taken away
	}
	p := &a.pushProblems
	if p.checks == nil {
		if !settings.Enabled() && !AnyInClear(settings) {
			return // push has never been set up, so nothing needs to run
		}
		p.checks, p.refusals = a.startWorker(), map[string]retry.Report{}
		for _, service := range services() {
			p.refusals[service] = a.daemon.Reporter(status.PushSource + service)
		}
		a.running.Go(a.followMended)
	}
	a.checkRefusals(settings)
}

func (a *Alerter) checkRefusals(settings config.Push) {
	select {
	case a.pushProblems.checks <- func() {
		refused := Sender{}.refusals(a.ctx, settings)
		for service, report := range a.pushProblems.refusals {
			report(refused[service])
		}
	}:
	default: // Send refuses such a push anyway, and that is listed too
	}
}

// followMended takes the notes that Mended leaves.
func (a *Alerter) followMended() {
	folder, watcher := a.daemon.Dirs.Path(paths.PushMended), watch.NewFiles()
	defer watcher.Close()
	_ = os.MkdirAll(folder, 0o700) // else the watch would wake for all else in the state folder
	watcher.Add(folder)
	for {
		for _, service := range services() {
			if os.Remove(filepath.Join(folder, service)) != nil {
				continue
			}
			a.post(func(Clock) []Ruling {
				if outbox := a.outboxes[service]; outbox != nil {
					outbox.Report(nil)
				}
				a.checkRefusals(a.world.Settings.Push)
				return nil
			})
		}
		select {
		case <-watcher.Ready():
			watcher.Take()
		case <-a.ctx.Done():
			return
		}
	}
}
