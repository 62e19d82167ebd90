package panel

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd"
)

var noon = time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)

// fake is a store that notes what the panel asks it to do.
type fake struct {
	calls  []string
	refuse error
	screen string
	asked  status.Card
	pane   status.Card
	ledger statusd.Ledger
	usage  statusd.Usage
}

func (f *fake) did(words ...string) error {
	f.calls = append(f.calls, strings.Join(words, " "))
	return f.refuse
}

func (f *fake) Do(_ context.Context, a status.Action) error {
	return f.did(append([]string{string(a.Verb), a.Session}, map[status.Verb][]string{
		status.DoAnswer: {a.Episode, answerIn(a), "to", a.Digest}, status.DoSend: {a.Episode, a.Text}, status.DoPrompt: {a.Text},
		status.DoRename: {a.Text}, status.DoSnooze: {a.Until.Format(time.TimeOnly)},
	}[a.Verb]...)...)
}

func answerIn(a status.Action) string {
	if a.Word() == status.Choose {
		return fmt.Sprint(a.Choices)
	}
	return strings.TrimSpace(a.Word() + " " + a.Text)
}

// Card uses a card's first line for its digest.
func (f *fake) Card(_ context.Context, q status.CardQuery) (status.Card, error) {
	card := f.asked
	card.Digest, _, _ = strings.Cut(card.Text, "\n")
	card.Line = cmp.Or(f.screen, card.Digest)
	if q.Scope == status.PaneOnly {
		card = f.pane
	}
	if card.Lines == nil {
		for row := range strings.Lines(card.Text) {
			card.Lines = append(card.Lines, status.CardLine{Kind: status.LineCode, Spans: []status.Span{{Text: strings.TrimSuffix(row, "\n")}}})
		}
	}
	episode := cmp.Or(card.Episode, q.Episode)
	card.Session, card.Episode, card.RowEpisode = q.Session, episode, episode
	return card, nil
}

func (f *fake) JumpToEvent(_ context.Context, id string) error { return f.did("jump", id) }
func (f *fake) Ack(ids ...string) error                        { return f.did("ack", ids[0]) }
func (f *fake) AckAll() error                                  { return f.did("ack all") }
func (f *fake) ClearInbox(all bool) (int, error)               { return 0, f.did("clear", fmt.Sprint(all)) }
func (f *fake) Location(status.Session) string                 { return "tmux main:1" }
func (f *fake) Ledger() (statusd.Ledger, error)                { return f.ledger, nil }
func (f *fake) Usage() statusd.Usage                           { return f.usage }
func (f *fake) FetchUsage(context.Context) error               { return nil }
func (f *fake) Decisions() []statusd.Decision {
	return []statusd.Decision{{Session: "api", Topic: "notify", Outcome: "held", Why: "you were looking"}, {Session: "web", Why: "another's"}}
}

// user drives a panel with no terminal, on a clock that the test moves.
type user struct {
	*model
	*fake
	t    *testing.T
	time time.Time
	quit bool
}

func newUser(t *testing.T, sessions ...status.Session) *user {
	u := &user{fake: &fake{pane: status.Card{Text: "the whole pane", Source: status.FromScreen}}, t: t, time: noon}
	u.model = newModel(t.Context(), u.fake, Options{})
	u.now = func() time.Time { return u.time }
	u.after = func(time.Duration, func(time.Time) tea.Msg) tea.Cmd { return nil }
	u.gets(tea.WindowSizeMsg{Width: 120, Height: 24})
	u.lists(sessions...)
	return u
}

func session(project string, state status.State) status.Session {
	return status.Session{ID: project, Name: project, Project: project, AgentName: "Codex", State: state, Light: state.Light(),
		Episode: "e1", Since: noon.Add(-3 * time.Minute), Why: "the hook says so"}
}

// gets delivers a message, and all that follow from it.
func (u *user) gets(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.QuitMsg:
		u.quit = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			u.gets(cmd())
		}
	default:
		if _, cmd := u.Update(msg); cmd != nil {
			u.gets(cmd())
		}
	}
}

func (u *user) lists(sessions ...status.Session) {
	var counts status.Counts
	for _, s := range sessions {
		counts.Add(s, 1)
	}
	u.gets(newsMsg{status.News{Snapshot: status.NewSnapshot(sessions, counts)}, config.Defaults()})
}

// isAsked changes the card, as the daemon tells of that.
func (u *user) isAsked(card status.Card) {
	u.asked = card
	u.gets(newsMsg{status.News{Snapshot: u.agents.Snapshot, CardChanges: u.news.CardChanges + 1}, config.Defaults()})
}

func (u *user) waits(d time.Duration) { u.time = u.time.Add(d) }

func key(name string) tea.KeyPressMsg {
	if named, ok := map[string]tea.KeyPressMsg{
		"enter": {Code: tea.KeyEnter}, "esc": {Code: tea.KeyEscape}, "up": {Code: tea.KeyUp}, "down": {Code: tea.KeyDown},
		"left": {Code: tea.KeyLeft}, "backspace": {Code: tea.KeyBackspace}, "tab": {Code: tea.KeyTab},
	}[name]; ok {
		return named
	} else if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

func (u *user) presses(keys ...string) {
	for _, name := range keys {
		u.gets(key(name))
	}
}

func (u *user) screenText() string { return ansi.Strip(u.View().Content) }

func (u *user) clicks(word string) {
	u.t.Helper()
	for y, row := range strings.Split(u.screenText(), "\n") {
		if before, _, found := strings.Cut(row, word); found {
			u.gets(tea.MouseClickMsg{X: ansi.StringWidth(before), Y: y, Button: tea.MouseLeft})
			return
		}
	}
	u.t.Fatalf("no %q to click in\n%s", word, u.screenText())
}

func (u *user) sees(texts ...string) {
	u.t.Helper()
	for _, text := range texts {
		if !strings.Contains(u.screenText(), text) {
			u.t.Errorf("%q is missing from\n%s", text, u.screenText())
		}
	}
}

func (u *user) seesNo(text string) {
	u.t.Helper()
	if strings.Contains(u.screenText(), text) {
		u.t.Errorf("%q is in\n%s", text, u.screenText())
	}
}

// caused checks what the store was asked to do since the last check.
func (u *user) caused(want ...string) {
	u.t.Helper()
	if !slices.Equal(u.calls, want) {
		u.t.Errorf("the store got %q, want %q", u.calls, want)
	}
	u.calls = nil
}
