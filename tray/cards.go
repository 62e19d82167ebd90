package tray

import (
	"context"
	"maps"
	"sync"
	"time"

	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd"
	"agentlight/tray/internal/popin"
)

// followCards gives the opened list its cards until ctx ends. A pill alone never asks for them.
func (t *tray) followCards(ctx context.Context) {
	var mu sync.Mutex
	var bySide [2]map[string]status.Card
	follow := func(side int, belongs func(status.Session) bool) {
		var changes popin.BurstMeter
		_ = t.service.Watch(ctx, func(news status.News) { // the pop-in may always watch
			woke, cards := time.Now(), map[string]status.Card{}
			for _, s := range popin.Listed(news.Snapshot) {
				if belongs(s) {
					cards[s.ID], _ = t.service.Card(ctx, s.Query(status.Asked)) // a session that has just ended has none
				}
			}
			mu.Lock()
			bySide[side] = maps.Clone(cards)
			maps.Copy(cards, bySide[1-side])
			if ctx.Err() == nil {
				t.popin.Update(func(s *popin.Scene) { s.Cards = cards })
			}
			mu.Unlock()
			time.Sleep(changes.Pause(woke, time.Now()))
		})
	}
	var far sync.WaitGroup // apart, so that a slow host holds up no card of this machine's
	defer far.Wait()
	far.Go(func() { follow(1, func(s status.Session) bool { return s.Host != "" }) })
	follow(0, func(s status.Session) bool { return s.Host == "" })
}

func (t *tray) act(s status.Session, action status.Action) error {
	err := t.service.Do(t.ctx, action)
	if err != nil {
		t.complain(s.Title(), err)
	}
	return err
}

// metersFor picks the meters that the foot of the list can draw as a gauge.
func metersFor(all []statusd.Meter) (meters []popin.Meter) {
	for _, m := range all {
		if m.UsedPercent != nil && !m.Stale {
			meters = append(meters, popin.Meter{Name: text.Clean(m.AgentName+" "+m.Label, 40), Percent: *m.UsedPercent})
		}
	}
	return meters
}
