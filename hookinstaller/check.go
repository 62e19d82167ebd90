package hookinstaller

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agentlight/hookinstaller/internal/hookconfig"
	"agentlight/hooks"
	"agentlight/internal/advice"
	"agentlight/internal/config"
	"agentlight/internal/files"
	"agentlight/internal/paths"
	"agentlight/internal/stall"
)

// Checkup is the health of one config of one agent.
type Checkup struct {
	Agent
	Trusted     *bool     `json:"trusted,omitempty"` // nil unless the agent has a review step
	SwitchedOff bool      `json:"switched_off"`
	DryRun      *bool     `json:"dry_run_passed,omitempty"` // nil if there was nothing to run
	LastEvent   time.Time `json:"last_event,omitzero"`
	Problems    []Problem `json:"-"`
}

// Problem is one thing that is amiss, with the step that mends it.
type Problem struct {
	Broken    bool // hooks that should work do not
	What, Fix string
}

// Check examines each agent, in every config that hooks were installed in. It
// also returns the problems that all agents share. It leaves nothing behind.
func (in *Installer) Check(ctx context.Context) ([]Checkup, []Problem) {
	var shared []Problem
	book, err := readReceipts(in.dirs)
	if err != nil {
		shared = append(shared, Problem{Broken: true, What: err.Error(), Fix: "install and uninstall need that file; mend it, or upgrade"})
	}
	targets := in.remembered(book)
	checkups, last := make([]Checkup, len(targets)), hooks.NewStore(in.dirs).LastEvents()
	var all sync.WaitGroup
	for i, t := range targets {
		checkups[i] = Checkup{Agent: in.describe(t), LastEvent: last[t.Name].UTC()}
		all.Go(func() { in.check(ctx, book, t, &checkups[i]) })
	}
	all.Wait()
	if slices.ContainsFunc(checkups, func(c Checkup) bool { return c.Installed }) {
		shared = append(shared, in.checkHook()...)
	}
	return checkups, shared
}

func (in *Installer) check(ctx context.Context, book *receiptBook, t target, c *Checkup) {
	_, expected := book.Find(t.config)
	install := in.installStep(t)
	add := func(broken bool, what, fix string) { c.Problems = append(c.Problems, Problem{broken, what, fix}) }
	site, err := in.site(t)
	switch {
	case errors.Is(err, stall.ErrStalled):
		cause, fix := advice.Split(err)
		add(expected, cause, fix)
		return
	case err != nil:
		add(expected || mentionsUs(site.Data), fault(t.config, err).Error(), "mend that file, then "+install)
		return
	case !c.Installed && expected:
		add(true, "something took the hooks out of "+paths.Short(t.config), install+", or uninstall to forget them")
		return
	case !c.Installed && c.Found:
		add(false, "it has no hooks, so only its screen can be read", install)
		return
	case !c.Installed:
		return
	}
	health := t.Inspect(site)
	c.Trusted, c.SwitchedOff = health.Trusted, health.SwitchedOff
	for _, p := range health.Problems {
		c.Problems = append(c.Problems, Problem(p))
	}
	want, _ := in.want(ctx, t)
	for _, event := range t.Events {
		if event.Until != "" && !slices.Contains(want.Events, event) { // no longer needed, but it still works
			want.IfPresent = append(want.IfPresent, event)
		}
	}
	if _, stale := in.answersStep(t, site.Entries); stale {
		add(false, "its "+t.Install.Waits.Event+" hook does not match "+config.AnswersKey, install)
		want.Answers = !want.Answers // so that it is not also called a stray
	}
	current, err := t.Format.Add(site.Data, t.Fit(want, site.Data))
	if err != nil {
		add(true, fault(t.config, err).Error(), "mend that file")
		return
	}
	wanted, _ := t.Format.Entries(current) // Add parsed it
	// Only a line that we would write today is run: another may name any program.
	switch stray := strays(site.Entries, wanted); {
	case health.Rejected:
		c.DryRun = new(false)
		return
	case in.outdated(book, t, site):
		add(!t.IsPlugin(), outdatedWords(t), install)
		if len(stray) > 0 {
			return
		}
	case len(stray) > 0:
		add(true, "these hooks are doubled, name an old path, or are unknown to this version: "+strings.Join(stray, ", "), install)
		return
	case t.IsPlugin() && !bytes.Equal(current, site.Data):
		add(false, "the plugin was edited", install)
	case len(wanted) > len(site.Entries):
		add(false, "these hooks are missing: "+strings.Join(eventsMissing(want.Events, site.Entries), ", "), install)
	case !slices.EqualFunc(site.Entries, wanted, func(a, b hookconfig.Entry) bool { return a.Async == b.Async }):
		add(false, "its hooks work, but were written for another version of "+t.Title+" or of agentlight", install)
	}
	err = in.dryRun(ctx, t, site.Entries)
	c.DryRun = new(err == nil)
	if err != nil {
		add(true, "a dry run of the stored command failed: "+err.Error(), install)
	}
}

// strays names the events of the entries that an install would change or remove.
func strays(have, wanted []hookconfig.Entry) []string {
	var events []string
	wanted = slices.Clone(wanted)
	for _, e := range have {
		if i := slices.IndexFunc(wanted, func(w hookconfig.Entry) bool { return w.Event == e.Event && w.Command == e.Command }); i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		} else {
			events = append(events, e.Event)
		}
	}
	return events
}

func (in *Installer) checkHook() []Problem {
	const fix = "run `agentlight install`, or restart the tray"
	hook := in.dirs.Hook()
	if _, err := os.Stat(hook); err != nil {
		return []Problem{{true, paths.Short(hook) + " is gone, so no events are recorded", "run `agentlight install`"}}
	}
	var problems []Problem
	if !in.pointsHere() {
		problems = append(problems, Problem{true, "the hook does not write to " + paths.Short(in.dirs.State), fix})
	}
	if source, err := in.findHook(); err != nil {
		problems = append(problems, Problem{false, err.Error(), "install agentlight again"})
	} else if !in.hookIs(source) {
		problems = append(problems, Problem{false, "the installed hook is not the one of this release", fix})
	}
	if err := in.canRecord(); err != nil {
		problems = append(problems, Problem{true, fault(in.dirs.State, err).Error(), "free some space, or make that folder writable"})
	}
	return problems
}

// canRecord writes a byte where the hook writes, and removes it.
func (in *Installer) canRecord() error {
	probe := filepath.Join(in.dirs.Temp(), fmt.Sprint("doctor-", os.Getpid()))
	defer func() { _ = os.Remove(probe) }()
	return files.Write(probe, []byte{0}, files.WriteOptions{})
}
