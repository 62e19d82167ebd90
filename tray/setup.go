package tray

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"agentlight/hookinstaller"
	"agentlight/hookinstaller/setup"
	"agentlight/internal/desktop/login"
	"agentlight/internal/desktop/notify"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd"
	"agentlight/tray/internal/popin"
)

// setUp is how the machine is set up. It is zero in a tray that offers no set-up.
type setUp struct {
	agents  []hookinstaller.Agent
	owed    []hookinstaller.Step
	atLogin bool
	wanting []hookinstaller.Agent  // found without hooks, and not by the user's choice
	offers  map[setup.Offer]string // the open offers of a first start, each with its subject
	checked time.Time
}

// recheckAfter is how old the set-up may be when the menu changes anyway.
// That catches a config edited by hand, with no watch on the agents' busy folders.
const recheckAfter = time.Minute

// watchSetUp keeps the set-up current, also through commands in a terminal.
func (t *tray) watchSetUp() {
	watcher := watch.NewFiles()
	defer watcher.Close()
	watcher.AddFile(filepath.Join(t.dirs.State, "installs.json")) // the installer's receipts
	watcher.AddFile(t.dirs.Settings())                            // answers.enabled needs another hook
	if place := login.AutostartStatus().Place; filepath.IsAbs(place) {
		watcher.AddFile(place)
	}
	firstStart, offered := setup.New(t.dirs).IsFirstStart(), offerHistory{}
	var settled <-chan time.Time
	var owed []hookinstaller.Step
	for stale := true; ; {
		if stale {
			installer := hookinstaller.New(t.dirs)
			now := setUp{agents: installer.Agents(), owed: installer.Owed(), atLogin: login.AutostartStatus().On, checked: time.Now()}
			now.wanting, _ = installer.Unhooked()
			if firstStart && !installer.SetupFinished() {
				now.offers = offered.withoutTaken(t.openOffers())
			}
			t.tell(func(f *facts) { f.setUp = now })
			// An agent's folder is busy, so it is watched only while a step is owed there.
			for _, step := range now.owed {
				watcher.Add(filepath.Dir(step.Config))
			}
			for _, step := range owed {
				watcher.Remove(filepath.Dir(step.Config))
			}
			owed = now.owed
		}
		select {
		case <-t.ctx.Done():
			return
		case <-t.recheck:
			stale = true
		case <-settled:
			stale = true
		case <-watcher.Ready():
			stale = slices.ContainsFunc(watcher.Take(), maySetUp)
			if stale { // the receipts are written before the config, so read again once that has settled
				settled = time.After(time.Second)
			}
		}
	}
}

// maySetUp tells files of settings from an agent's databases and logs.
func maySetUp(path string) bool {
	return slices.Contains([]string{".json", ".toml", ".desktop", ".plist"}, filepath.Ext(path))
}

// offerHooks shows the pill that offers to install them, unless some hook is at work already.
// next runs once no such pill can cover a notification.
func (t *tray) offerHooks(u statusd.Update, next func()) {
	hooked := slices.ContainsFunc(u.Sessions, func(s status.Session) bool { return s.Source == status.FromHook })
	var wanting []hookinstaller.Agent
	if t.options.Offer != nil && !hooked && u.Settings.Popin.On != "never" {
		wanting, _ = hookinstaller.New(t.dirs).Unhooked()
	}
	if len(wanting) > 0 && !hookinstaller.New(t.dirs).AnyInstalled() && t.options.Offer() {
		shown, left := context.WithCancel(t.ctx)
		defer left()
		t.popin.Cue(t.ctx, func(s *popin.Scene) {
			if len(s.Subjects) == 0 {
				s.Offer = t.words.Say("offer.hooks", "agent", setup.Titles(wanting))
			}
		}, func(bool, error) { left() })
		retry.Sleep(shown, 2*u.Settings.Popin.Hold) // another pill may take its place, and then none reports
	}
	if t.ctx.Err() == nil {
		next()
	}
}

// installFound installs the hooks that are wanting, and ends in one message: what failed, and what the user must still do.
func (t *tray) installFound() {
	installer, machine := hookinstaller.New(t.dirs), setup.New(t.dirs)
	wanting, _ := installer.Unhooked()
	if len(wanting) == 0 { // a command has installed them meanwhile
		return
	}
	notes, err := machine.Accept(t.ctx, setup.Hooks)
	failed, _ := installer.Unhooked()
	done := slices.DeleteFunc(wanting, func(agent hookinstaller.Agent) bool { return slices.Contains(failed, agent) })
	t.tellOfHooks("notice.installed", setup.Titles(done), append(machine.OwedForHooks(), notes...), err)
}

func (t *tray) install(agent string) {
	result, err := hookinstaller.New(t.dirs).Install(t.ctx, agent, hookinstaller.Options{})
	t.tellOfResult("notice.installed", result, err)
}

func (t *tray) uninstall(agent string) {
	result, err := hookinstaller.New(t.dirs).Uninstall(agent, hookinstaller.Options{})
	t.tellOfResult("notice.uninstalled", result, err)
}

func (t *tray) tellOfResult(done string, result hookinstaller.Result, err error) {
	if err != nil {
		t.tellOfHooks(done, "", nil, fmt.Errorf("%s: %w", result.Title, err))
		return
	}
	t.tellOfHooks(done, result.Title, []string{cmp.Or(strings.Join(result.Notes, " "), result.Summary)}, nil)
}

// tellOfHooks shows the outcome of a change. titles names the agents for which it worked.
func (t *tray) tellOfHooks(done, titles string, notes []string, failure error) {
	watch.Wake(t.recheck)
	if failure != nil {
		t.warn(failure)
		notes = slices.Insert(notes, 0, failure.Error()+".")
	}
	title := t.words.Say(done, "agent", titles)
	if titles == "" {
		title = t.words.Say("notice.failed")
	}
	t.notice(notify.Notification{Key: "hooks", Title: title, Body: strings.Join(notes, " ")})
}
