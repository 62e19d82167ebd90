package tray

import (
	"context"
	"testing"
	"testing/synctest"

	"agentlight/internal/status"
	"agentlight/statusd"
)

// stalledHost serves one row for each host. The cards of the host "stalled" never come.
type stalledHost struct{ statusd.Service }

func (stalledHost) Watch(ctx context.Context, show func(status.News)) error {
	var news status.News
	for _, host := range []string{"stalled", "", "quick"} {
		news.Sessions = append(news.Sessions, status.Session{ID: "on " + host, Host: host})
	}
	show(news)
	<-ctx.Done()
	return nil
}

func (stalledHost) Card(ctx context.Context, query status.CardQuery) (status.Card, error) {
	if query.Session == "on stalled" {
		<-ctx.Done()
	}
	return status.Card{Session: query.Session}, ctx.Err()
}

func TestAStalledHostHoldsUpNoOtherHostsCard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var shown map[string]status.Card
		go followCardsByHost(t.Context(), stalledHost{}, func(cards map[string]status.Card) { shown = cards })
		synctest.Wait()
		if len(shown) != 2 || shown["on "].Session != "on " || shown["on quick"].Session != "on quick" {
			t.Errorf("got %+v", shown)
		}
	})
}
