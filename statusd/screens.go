package statusd

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"agentlight/assets"
	"agentlight/internal/config"
	"agentlight/internal/screenrules"
	"agentlight/internal/stall"
	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/evidence"
	"agentlight/statusd/internal/resolve"
	"agentlight/statusd/internal/screenwatch"
)

// screenSetup is the rules and switches that every pane is read with.
type screenSetup struct {
	library  *screenrules.Library
	settings config.Screen
}

// readScreens follows the terminals' panes while screen.enabled is on.
func readScreens(ctx context.Context, d *Daemon, updates <-chan Update) {
	for u := range updates {
		if u.Settings.Screen.Enabled {
			d.readScreensWhileOn(ctx, u.Settings.Screen, updates)
		}
	}
}

func (d *Daemon) readScreensWhileOn(ctx context.Context, settings config.Screen, updates <-chan Update) {
	reads := stall.NewGroup()
	overrides, reportStall := watch.NewForeign(reads), d.reporter(sourceFiles)
	defer overrides.Close()
	defer reportStall(nil)
	overrides.Set(d.store.dirs.Rules()+string(filepath.Separator), true)
	library := screenrules.Open(assets.Rules(), d.store.dirs.Rules())
	d.warnOfOverrides(library)

	var setup atomic.Pointer[screenSetup]
	setup.Store(&screenSetup{library, settings})
	recheck, activity := make(chan struct{}, 1), make(chan struct{}, 1)
	ctx, stop := context.WithCancel(ctx)
	var following sync.WaitGroup
	defer following.Wait()
	defer stop()
	following.Go(func() {
		screenwatch.FollowPanes(ctx, screenwatch.PaneOptions{
			Setup:   func() (*screenrules.Library, config.Screen) { s := setup.Load(); return s.library, s.settings },
			Publish: d.publishObservation, Warn: d.warn, Reporter: d.reporter, Recheck: recheck, Activity: activity,
		})
	})

	for restarts := 0; ; {
		select {
		case <-reads.C:
			reads.Deliver()
			reportStall(missingFrom(reads.Err()))
		case <-overrides.Ready():
			if len(overrides.Take()) == 0 {
				continue
			}
			if fresh := library.Refresh(); fresh != library {
				library = fresh
				d.warnOfOverrides(library)
			}
		case u, open := <-updates:
			settings = u.Settings.Screen
			if !open || !settings.Enabled {
				return
			}
			if u.restarts != restarts {
				restarts = u.restarts
				watch.Wake(recheck)
			}
			if slices.ContainsFunc(u.Changes, func(c status.Change) bool { return c.Before.ID == "" }) {
				watch.Wake(activity)
			}
		}
		if next := (screenSetup{library, settings}); next != *setup.Load() {
			setup.Store(&next)
			watch.Wake(recheck)
		}
	}
}

func (d *Daemon) warnOfOverrides(library *screenrules.Library) {
	for _, warning := range library.Warnings() {
		d.warn(warning)
	}
}

func (d *Daemon) publishObservation(key string, o *resolve.Observation) {
	if o == nil {
		d.evidence.Remove(key)
	} else {
		d.evidence.Put(key, evidence.File{Observation: o})
	}
}
