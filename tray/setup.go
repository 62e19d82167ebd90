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
	var settled <-chan time.Time
	var owed []hookinstaller.Step
	for stale := true; ; {
		if stale {
			installer := hookinstaller.New(t.dirs)
			now := setUp{installer.Agents(), installer.Owed(), login.AutostartStatus().On, time.Now()}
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

// wantingHooks lists the agents that were found, provided that none has the hooks.
func wantingHooks(agents []hookinstaller.Agent) (titles []string) {
	for _, agent := range agents {
		if agent.Installed {
			return nil
		} else if agent.Found {
			titles = append(titles, agent.Title)
		}
	}
	return titles
}

// offerHooks shows the pill that offers to install them, unless some hook is at work already.
// next runs once no such pill can cover a notification.
func (t *tray) offerHooks(u statusd.Update, next func()) {
	hooked := slices.ContainsFunc(u.Sessions, func(s status.Session) bool { return s.Source == status.FromHook })
	var titles []string
	if t.options.Offer != nil && !hooked && u.Settings.Popin.On != "never" {
		titles = wantingHooks(hookinstaller.New(t.dirs).Agents())
	}
	if len(titles) > 0 && !hookinstaller.New(t.dirs).AnyInstalled() && t.options.Offer() {
		shown, left := context.WithCancel(t.ctx)
		defer left()
		t.popin.Cue(t.ctx, func(s *popin.Scene) {
			if len(s.Subjects) == 0 {
				s.Offer = t.words.Say("offer.hooks", "agent", strings.Join(titles, ", "))
			}
		}, func(bool, error) { left() })
		retry.Sleep(shown, 2*u.Settings.Popin.Hold) // another pill may take its place, and then none reports
	}
	if t.ctx.Err() == nil {
		next()
	}
}

func (t *tray) install(agent string) { t.installAll([]string{agent}) }

func (t *tray) installFound() {
	var found []string
	for _, agent := range hookinstaller.New(t.dirs).Agents() {
		if agent.Found {
			found = append(found, agent.Name)
		}
	}
	t.installAll(found)
}

func (t *tray) installAll(agents []string) {
	t.changeHooks("notice.installed", agents, func(agent string) (hookinstaller.Result, error) {
		return hookinstaller.New(t.dirs).Install(t.ctx, agent, hookinstaller.Options{})
	})
}

func (t *tray) uninstall(agent string) {
	t.changeHooks("notice.uninstalled", []string{agent}, func(agent string) (hookinstaller.Result, error) {
		return hookinstaller.New(t.dirs).Uninstall(agent, hookinstaller.Options{})
	})
}

// changeHooks ends in one message: what was done, what failed, and what the user must still do.
func (t *tray) changeHooks(done string, agents []string, change func(agent string) (hookinstaller.Result, error)) {
	var titles, failures, notes []string
	var summary string
	for _, agent := range agents {
		result, err := change(agent)
		if err != nil {
			t.warn(err)
			failures = append(failures, fmt.Sprintf("%s: %v.", result.Title, err))
			continue
		}
		titles, notes = append(titles, result.Title), append(notes, result.Notes...)
		if len(agents) == 1 {
			summary = result.Summary
		}
	}
	watch.Wake(t.recheck)
	title := t.words.Say(done, "agent", strings.Join(titles, ", "))
	if len(titles) == 0 {
		title = t.words.Say("notice.failed")
	}
	t.notice(notify.Notification{Key: "hooks", Title: title, Body: cmp.Or(strings.Join(append(failures, notes...), " "), summary)})
}
