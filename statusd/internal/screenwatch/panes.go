package screenwatch

import (
	"context"
	"maps"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/retry"
	"agentlight/internal/screenrules"
	"agentlight/internal/terminal"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/resolve"
)

const (
	pollEvery = 2 * time.Second
	// A new terminal is listed after listDelay, and once more after listAgain:
	// its host may not answer yet. Lists are never closer than listPace.
	listDelay = 200 * time.Millisecond
	listAgain = 2 * time.Second
	listPace  = time.Second
	maxPanes  = 512
)

// anyTerminal stands for a tty where a signal does not name one.
const anyTerminal = ""

// PaneOptions connect Follow to the daemon. The functions are called from many goroutines.
type PaneOptions struct {
	Setup   func() (*screenrules.Library, config.Screen)
	Publish func(key string, s *resolve.Observation) // nil withdraws
	Warn    func(error)
	// Reporter returns a new Report for a source.
	Reporter func(source string) retry.Report
	// Recheck gets a value when Setup has changed, or when looks may have been missed.
	Recheck <-chan struct{}
	// Activity gets a value when a session appears, which may be in a new terminal.
	Activity <-chan struct{}
}

// FollowPanes follows every pane of the user's terminals without changing anything in them.
// It runs until ctx ends, and withdraws its observations before it returns.
func FollowPanes(ctx context.Context, options PaneOptions) {
	(&retry.Backoff{Report: options.Reporter("terminals")}).Until(ctx, func() error {
		s := set{PaneOptions: options, signals: newSignals(options.Reporter("terminal watches")), panes: map[string]*followed{}}
		s.readers.queues = map[terminal.Server][]read{}
		defer s.signals.close()
		defer s.keep(ctx, nil)
		s.run(ctx)
		return nil
	})
}

func (s *set) run(ctx context.Context) {
	// news holds the ttys that came or went, and until when each may turn out to be a pane.
	news := map[string]time.Time{anyTerminal: {}}
	list := time.NewTimer(0)
	defer list.Stop()
	var listed time.Time
	lists := retry.Backoff{Report: s.Reporter("terminals")}
	defer lists.Reset()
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
			hear(anyTerminal)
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
			var pause time.Duration
			if len(news) > 0 || polled && len(s.panes) > 0 {
				pause = lists.Try(func() error { return s.list(ctx) })
				listed = time.Now()
			}
			maps.DeleteFunc(news, func(_ string, until time.Time) bool { return until.Before(listed) })
			due = false
			if pause > 0 {
				news[anyTerminal] = time.Time{}
				list.Reset(pause)
			} else if polled && len(s.panes) > 0 {
				s.wakeBusy()
				list.Reset(pollEvery)
			} else if len(news) > 0 {
				list.Reset(listAgain)
			}
		}
	}
}
