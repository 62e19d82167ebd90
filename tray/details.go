package tray

import (
	"context"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/watch"
	"agentlight/statusd"
	"agentlight/tray/internal/popin"
)

// followDetails gives the opened list its details until ctx ends. A pill alone never asks for them.
func (t *tray) followDetails(ctx context.Context) {
	go statusd.WatchDetails(ctx, t.store, func() { watch.Wake(t.relist) })
	var changes popin.BurstMeter
	for {
		select {
		case <-ctx.Done():
			return
		case <-t.relist:
		}
		woke, details := time.Now(), map[string]status.Detail{}
		for _, s := range popin.Listed(t.popin.Scene().Snapshot) {
			details[s.ID] = statusd.DetailOf(ctx, t.store, s)
		}
		t.popin.Update(func(s *popin.Scene) { s.Details = details })
		time.Sleep(changes.Pause(woke, time.Now()))
	}
}

func (t *tray) answer(s status.Session, answer string) {
	if err := statusd.Answer(t.ctx, t.store, s, answer, statusd.FromList); err != nil {
		t.complain(s.Title(), err)
	}
}
