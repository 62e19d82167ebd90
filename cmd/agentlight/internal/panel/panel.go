// Package panel is the live terminal view. It draws what statusd publishes and
// passes the user's keys on; it decides nothing about any session.
package panel

import (
	"context"
	"errors"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"agentlight/internal/status"
	"agentlight/statusd"
)

// store is what the panel asks of statusd.Store.
type store interface {
	Jump(context.Context, status.Session) error
	Send(ctx context.Context, s status.Session, key string) error
	Prompt(ctx context.Context, s status.Session, text string) error
	Peek(context.Context, status.Session) (string, error)
	Preview(context.Context, status.Session) status.Detail
	Answer(ctx context.Context, s status.Session, answer string) error
	Location(status.Session) string
	Decisions() []statusd.Decision
	MarkSeen(...status.Session) error
	Rename(s status.Session, alias string) error
	Snooze(s status.Session, until time.Time) error

	Ledger() (statusd.Ledger, error)
	Ack(ids ...string) error
	AckAll() error
	ClearInbox(all bool) (int, error)
	JumpToEvent(ctx context.Context, id string) error

	Usage() statusd.Usage
	FetchUsage(context.Context) error
}

// live is the real store.
type live struct{ *statusd.Store }

func (l live) Preview(ctx context.Context, s status.Session) status.Detail {
	return statusd.Preview(ctx, l.Store, s)
}

func (l live) Answer(ctx context.Context, s status.Session, answer string) error {
	return statusd.Answer(ctx, l.Store, s, answer, statusd.FromPanel)
}

// Options are the command's flags.
type Options struct {
	Tab   int  // an index into Tabs
	Popup bool // quit after a jump, since a popup would cover the agent
}

// Bubble Tea wakes at this rate even when nothing changes.
const framesPerSecond = 20

// Run shows the panel until the user quits or ctx ends.
func Run(ctx context.Context, s *statusd.Store, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	m := newModel(ctx, live{s}, options)
	m.theme.guess(os.Getenv("COLORFGBG"))
	settings := []tea.ProgramOption{tea.WithContext(ctx), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler()}
	if os.Getenv("NO_COLOR") != "" { // Bubble Tea by itself takes only 1 or true
		settings = append(settings, tea.WithColorProfile(colorprofile.ASCII))
	}
	program := tea.NewProgram(m, settings...)
	go func() {
		// Without the list there is nothing true left to show.
		program.Send(fatalMsg{s.Watch(ctx, func(u statusd.Update) { program.Send(u) })})
	}()
	go func() {
		program.Send(doneMsg{err: s.WatchInbox(ctx, true, func(inbox statusd.Inbox) { program.Send(inbox) })})
	}()
	go func() {
		program.Send(doneMsg{err: s.WatchUsage(ctx, func(usage statusd.Usage) { program.Send(usage) })})
	}()
	go statusd.WatchDetails(ctx, s, func() { program.Send(staleMsg{}) })
	if _, err := program.Run(); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	return m.fatal
}
