package screenwatch

import (
	"context"
	"fmt"
	"maps"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/screenrules"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/evidence"
)

// This file follows every pane of the user's tmux, kitty and WezTerm,
// without changing anything in them.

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

// anyTerminal stands for a tty where a signal does not name one.
const anyTerminal = ""

// PaneOptions connect Follow to the daemon. The functions are called from many goroutines.
type PaneOptions struct {
	Setup   func() (*screenrules.Library, config.Screen)
	Publish func(key string, s *evidence.Observation) // nil withdraws
	Warn    func(error)
	// Recheck gets a value when Setup has changed.
	Recheck <-chan struct{}
	// Activity gets a value when a session appears, which may be in a new terminal.
	Activity <-chan struct{}
}

// FollowPanes runs until ctx ends, and withdraws its observations before it returns.
func FollowPanes(ctx context.Context, options PaneOptions) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("following terminals failed: %v; restart agentlight", cause)
		}
	}()
	signals, err := newSignals()
	if err != nil {
		return fmt.Errorf("cannot watch terminals: %w; agents without hooks are followed only under `agentlight run`", err)
	}
	defer signals.close()
	s := set{PaneOptions: options, signals: signals, panes: map[string]*followed{}, reads: make(chan struct{}, maxReads)}
	defer s.keep(ctx, nil)

	s.run(ctx)
	return nil
}

func (s *set) run(ctx context.Context) {
	// news holds the ttys that came or went, and until when each may turn out to be a pane.
	news := map[string]time.Time{anyTerminal: {}}
	list := time.NewTimer(0)
	defer list.Stop()
	var listed time.Time
	due := true
	hear := func(ttys ...string) {
		if len(ttys) == 0 || polled && len(s.panes) > 0 {
			return
		}
		for _, tty := range ttys {
			news[tty] = time.Now().Add(listAgain)
		}
		if !due {
			due = true
			list.Reset(max(listDelay, listPace-time.Since(listed)))
		}
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.Recheck:
			for _, p := range s.panes {
				watch.Wake(p.changed)
			}
		case <-s.Activity:
			if polled {
				hear(anyTerminal)
			}
		case <-s.signals.terminals():
			hear(s.signals.takeTerminals()...)
		case <-s.signals.someOutput():
			s.wakeBusy()
		case <-list.C:
			maps.DeleteFunc(news, func(tty string, _ time.Time) bool { return !s.needsList(tty) })
			if len(news) > 0 || polled && len(s.panes) > 0 {
				s.keep(ctx, s.list(ctx))
				listed = time.Now()
			}
			maps.DeleteFunc(news, func(_ string, until time.Time) bool { return until.Before(listed) })
			due = false
			if polled && len(s.panes) > 0 {
				s.wakeBusy()
				list.Reset(pollEvery)
			} else if len(news) > 0 {
				list.Reset(listAgain)
			}
		}
	}
}
