package web

import (
	"context"
	"fmt"
	"sync"
	"time"

	"agentlight/internal/config"
	"agentlight/internal/i18n"
	"agentlight/internal/status"
	"agentlight/statusd/internal/link"
)

const (
	// beat is how often a stream with no news says that it still stands. A phone's connection often dies without a word.
	beat    = 3 * time.Second
	maxRows = 200
	// brief is the page's own scope for its list: a card's title and first line, and none of its body.
	brief status.Scope = "brief"
)

// forBrowser fits the Service for the page.
type forBrowser struct {
	link.Service
	server *Server
	token  string
	words  i18n.Catalogue
}

// Watch puts the news into words, so that the page only draws. It ends with the token, however that was taken out of the file.
func (b forBrowser) Watch(ctx context.Context, show func(status.News)) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	changes := make(chan status.News)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		defer cancel()
		err = b.Service.Watch(ctx, func(news status.News) {
			select {
			case changes <- news:
			case <-ctx.Done():
			}
		})
	})
	for ctx.Err() == nil {
		news := status.News{Page: new(status.Page)}
		select {
		case <-ctx.Done():
			continue
		case <-time.After(beat):
		case news = <-changes:
			news = b.worded(news)
		}
		if device, _ := b.server.devices.find(b.token); device.ID == "" {
			break
		}
		news.Page.Stamp = clock().UnixMilli()
		show(news)
	}
	cancel()
	watcher.Wait()
	return err
}

func (b forBrowser) worded(news status.News) status.News {
	settings := b.server.settings.Load()
	news.Sessions = news.ByAttention()[:min(len(news.Sessions), maxRows)]
	page := new(news.ForPage(b.words, time.Now()))
	page.MayAnswer, page.Colours = settings.Answers.Enabled, map[status.Light]string{}
	for _, light := range []status.Light{status.Waiting, status.Working, status.Stopped} {
		c := config.HueColour(settings.Light.Hue(light))
		page.Colours[light] = fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
	}
	// The page has its own rows, and no use for folders and panes.
	return status.News{Snapshot: status.Snapshot{Version: news.Version, Light: news.Light, State: news.State, Counts: news.Counts}, CardChanges: news.CardChanges, Page: page}
}

func (b forBrowser) Card(ctx context.Context, query status.CardQuery) (status.Card, error) {
	if query.Scope == brief {
		query.Scope = status.Asked
		card, err := b.Service.Card(ctx, query)
		return status.Card{Session: card.Session, RowEpisode: card.RowEpisode, Title: card.Title, Line: card.Line}, err
	}
	query.Scope = status.ToAnswer
	card, err := b.Service.Card(ctx, query)
	card.Text = "" // the page draws the lines
	return card, err
}
