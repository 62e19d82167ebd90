// Package panes follows every pane of the user's tmux, kitty and WezTerm,
// without changing anything in them.
package panes

import (
	"context"
	"fmt"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/evidence"
	"agentlight/internal/screen"
)

const (
	pollEvery = 2 * time.Second
	// A new terminal is listed after listDelay, and once more after listAgain:
	// its host may not answer yet. Lists are never closer than listPace.
	listDelay = 200 * time.Millisecond
	listAgain = 2 * time.Second
	listPace  = time.Second
	maxPanes  = 512
	maxReads  = 4 // at one time; each may be a process
)

// Options connect Follow to the daemon. The functions are called from many goroutines.
type Options struct {
	Setup   func() (*screen.Library, config.Screen)
	Publish func(key string, s *evidence.Sighting) // nil withdraws
	Warn    func(error)
	// Recheck gets a value when Setup has changed.
	Recheck <-chan struct{}
	// Activity gets a value when a session appears, which may be in a new terminal.
	Activity <-chan struct{}
}

// Follow runs until ctx ends, and withdraws its sightings before it returns.
func Follow(ctx context.Context, options Options) error {
	signals, err := newSignals()
	if err != nil {
		return fmt.Errorf("cannot watch terminals: %w; agents without hooks are followed only under `agentlight run`", err)
	}
	defer signals.close()
	s := set{Options: options, signals: signals, panes: map[string]*followed{}, reads: make(chan struct{}, maxReads)}
	defer s.keep(ctx, nil)

	var listed, again time.Time
	list := time.NewTimer(0)
	defer list.Stop()
	due := true
	soon := func() {
		if !due {
			due = true
			list.Reset(max(listDelay, listPace-time.Since(listed)))
		}
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-options.Recheck:
			for _, p := range s.panes {
				Wake(p.changed)
			}
		case <-options.Activity:
			if polled && len(s.panes) == 0 {
				soon()
			}
		case <-signals.terminals():
			if signals.takeTerminals() && (!polled || len(s.panes) == 0) {
				again = time.Now().Add(listAgain)
				soon()
			}
		case <-signals.someOutput():
			s.wakeBusy()
		case <-list.C:
			s.keep(ctx, s.list(ctx))
			listed, due = time.Now(), false
			if polled && len(s.panes) > 0 {
				s.wakeBusy()
				list.Reset(pollEvery)
			} else if listed.Before(again) {
				list.Reset(max(time.Until(again), listPace))
			}
		}
	}
}
