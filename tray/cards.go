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
	followCardsByHost(ctx, t.service, func(cards map[string]status.Card) {
		t.popin.Update(func(s *popin.Scene) { s.Cards = cards })
	})
}

// followCardsByHost asks each host on a goroutine of its own, so that a slow one holds up no other's cards.
func followCardsByHost(ctx context.Context, service statusd.Service, show func(map[string]status.Card)) {
	var mu sync.Mutex
	byHost := map[string]map[string]status.Card{}
	follow := func(host string) {
		var changes popin.BurstMeter
		_ = service.Watch(ctx, func(news status.News) { // the pop-in may always watch
			woke, cards := time.Now(), map[string]status.Card{}
			for _, s := range popin.Listed(news.Snapshot) {
				if s.Host == host {
					cards[s.ID], _ = service.Card(ctx, s.Query(status.Asked)) // a session that has just ended has none
				}
			}
			mu.Lock()
			if len(cards)+len(byHost[host]) > 0 && ctx.Err() == nil {
				byHost[host] = cards
				show(merged(byHost))
			}
			mu.Unlock()
			time.Sleep(changes.Pause(woke, time.Now()))
		})
	}
	var followers sync.WaitGroup
	defer followers.Wait()
	followed := map[string]bool{}
	var changes popin.BurstMeter
	_ = service.Watch(ctx, func(news status.News) {
		woke := time.Now()
		for _, s := range news.Sessions {
			if !followed[s.Host] {
				followed[s.Host] = true
				followers.Go(func() { follow(s.Host) })
			}
		}
		time.Sleep(changes.Pause(woke, time.Now()))
	})
}

func merged(byHost map[string]map[string]status.Card) map[string]status.Card {
	all := map[string]status.Card{}
	for _, cards := range byHost {
		maps.Copy(all, cards)
	}
	return all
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
