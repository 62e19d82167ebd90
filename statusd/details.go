package statusd

import (
	"context"
	"strings"
	"unicode"

	"agentlight/hooks"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/internal/watch"
	"agentlight/statusd/internal/agentlogs"
	"agentlight/statusd/internal/requests"
)

// Detail is what a session asks, and its title. It is content: show it, and never store it.
type Detail = status.Detail

// holdRequests keeps the request socket open while details.enabled is on.
func holdRequests(ctx context.Context, d *daemon, updates <-chan Update) {
	type setup struct {
		on       bool
		restarts int // the socket goes with a deleted state folder
	}
	var (
		desk    *requests.Desk
		current setup
		allowed requests.Allowed
		stop    = func() {}
	)
	desk = requests.NewDesk(d.store.dirs, func(ctx context.Context, o requests.Order) error { return d.carryOut(ctx, desk, o) })
	defer func() { stop() }()
	for u := range updates {
		desk.See(u.Changes)
		wanted := setup{u.Settings.Details.Enabled, u.restarts}
		mayDo := requests.Allowed{Answers: wanted.on && u.Settings.Answers.Enabled, Sockets: u.Settings.SideSignals}
		if wanted != current {
			stop()
			stop = d.listen(ctx, desk, wanted.on)
		}
		if wanted != current || mayDo != allowed {
			desk.Allow(mayDo)
		}
		current, allowed = wanted, mayDo
	}
}

func (d *daemon) listen(ctx context.Context, desk *requests.Desk, on bool) (stop func()) {
	if !on {
		return func() {}
	}
	stop, err := desk.Listen(ctx)
	if err != nil {
		d.warn(err)
		return func() {}
	}
	return stop
}

// DetailOf returns the session's title and its open request. If no hook has
// told the daemon of that, the end of its pane stands in.
func DetailOf(ctx context.Context, s *Store, session status.Session) Detail {
	return detailOf(ctx, s, session, session.State == status.AwaitingInput)
}

// Preview is DetailOf, with the end of the pane also for a session that does not wait.
func Preview(ctx context.Context, s *Store, session status.Session) Detail {
	return detailOf(ctx, s, session, true)
}

func detailOf(ctx context.Context, s *Store, session status.Session, orPane bool) Detail {
	settings := s.settings()
	if !settings.Details.Enabled || session.Host != "" {
		return Detail{Session: session.ID, Episode: session.Episode}
	}
	held, _ := requests.Look(ctx, s.dirs, session.ID, session.Episode) // with no daemon, nothing is held
	d := held.Detail
	d.Session, d.Episode = session.ID, session.Episode
	if title := agentlogs.For(session.Agent).Title; title != nil && settings.SideSignals {
		if record, err := hooks.NewStore(s.dirs).Read(session.ID); err == nil && record.Home != "" {
			d.Title = text.Clean(title(record), 200)
		}
	}
	if settings.Answers.Enabled {
		d.Route, d.Answers = routeOf(ctx, s, session, held)
	} else {
		d.Route = ""
	}
	if d.Source == "" && orPane && settings.Screen.Enabled && !session.Headless {
		if _, screen, err := readPane(ctx, session); err == nil {
			d.Text, d.Source = endOf(screen.Text), status.FromScreen
		}
	}
	return d
}

// endOf returns a screen's last lines that say something, without the frame round them.
func endOf(screen string) string {
	const most = 30
	isFrame := func(r rune) bool { return unicode.IsSpace(r) || r >= '─' && r <= '▟' }
	var lines []string
	for line := range strings.Lines(screen) {
		if words := strings.TrimFunc(line, isFrame); words != "" {
			lines = append(lines, text.Visible(strings.ReplaceAll(words, "\u00a0", " ")))
		}
	}
	return strings.Join(lines[max(len(lines)-most, 0):], "\n")
}

// WatchDetails calls changed at once, and then whenever the daemon has learnt
// something that no Update tells of, until ctx ends.
func WatchDetails(ctx context.Context, s *Store, changed func()) {
	watcher := watch.NewFiles()
	defer watcher.Close()
	watcher.AddFile(s.dirs.RequestsChanged())
	for {
		changed()
		select {
		case <-ctx.Done():
			return
		case <-watcher.Ready():
			watcher.Take()
		}
	}
}
