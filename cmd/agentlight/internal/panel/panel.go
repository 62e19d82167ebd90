// Package panel is the live terminal view. It draws what statusd publishes and
// passes the user's keys on; it decides nothing about any session.
package panel

import (
	"context"
	"errors"
	"os"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/statusd"
)

// store is what the panel asks of statusd.
type store interface {
	Card(context.Context, status.CardQuery) (status.Card, error)
	Do(context.Context, status.Action) error
	Location(status.Session) string
	Decisions() []statusd.Decision

	Ledger() (statusd.Ledger, error)
	Ack(ids ...string) error
	AckAll() error
	ClearInbox(all bool) (int, error)
	JumpToEvent(ctx context.Context, id string) error

	Usage() statusd.Usage
	FetchUsage(context.Context) error
}

// live is the real store.
type live struct {
	statusd.Service
	files *statusd.Store
	inbox statusd.InboxStore
	usage statusd.UsageStore
}

func (live) Location(s status.Session) string       { return statusd.Location(s) }
func (l live) Decisions() []statusd.Decision        { return l.files.Decisions() }
func (l live) Ledger() (statusd.Ledger, error)      { return l.inbox.Ledger() }
func (l live) Ack(ids ...string) error              { return l.inbox.Ack(ids...) }
func (l live) AckAll() error                        { return l.inbox.AckAll() }
func (l live) ClearInbox(all bool) (int, error)     { return l.inbox.Clear(all) }
func (l live) Usage() statusd.Usage                 { return l.usage.Read() }
func (l live) FetchUsage(ctx context.Context) error { return l.usage.Fetch(ctx) }

func (l live) JumpToEvent(ctx context.Context, id string) error {
	return l.inbox.Jump(ctx, l.Service, id)
}

// Options are the command's flags.
type Options struct {
	Tab   int  // an index into Tabs
	Popup bool // quit after a jump, since a popup would cover the agent
}

// Bubble Tea wakes at this rate even when nothing changes.
const framesPerSecond = 20

// Run shows the panel until the user quits or ctx ends.
func Run(ctx context.Context, dirs paths.Dirs, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := live{statusd.Connect(dirs), statusd.Open(dirs), statusd.OpenInbox(dirs), statusd.OpenUsage(dirs)}
	m := newModel(ctx, s, options)
	m.theme.guess(os.Getenv("COLORFGBG"))
	settings := []tea.ProgramOption{tea.WithContext(ctx), tea.WithFPS(framesPerSecond), tea.WithoutSignalHandler()}
	if os.Getenv("NO_COLOR") != "" { // Bubble Tea by itself takes only 1 or true
		settings = append(settings, tea.WithColorProfile(colorprofile.ASCII))
	}
	program := tea.NewProgram(m, settings...)
	go func() {
		// Without the list there is nothing true left to show.
		program.Send(fatalMsg{s.Watch(ctx, func(news status.News) { program.Send(newsMsg{news, s.files.Settings()}) })})
	}()
	go func() {
		program.Send(doneMsg{err: s.inbox.Watch(ctx, true, func(inbox statusd.Inbox) { program.Send(inbox) })})
	}()
	go func() {
		program.Send(doneMsg{err: s.usage.Watch(ctx, func(usage statusd.Usage) { program.Send(usage) })})
	}()
	if _, err := program.Run(); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	return m.fatal
}
