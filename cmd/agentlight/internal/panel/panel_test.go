package panel

import (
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
	asked  status.Detail
	ledger statusd.Ledger
	usage  statusd.Usage
}

func (f *fake) did(words ...string) error {
	f.calls = append(f.calls, strings.Join(words, " "))
	return f.refuse
}

func (f *fake) Send(_ context.Context, s status.Session, key string) error {
	return f.did("send", s.ID, s.Episode, key)
}
func (f *fake) Prompt(_ context.Context, s status.Session, text string) error {
	return f.did("prompt", s.ID, text)
}
func (f *fake) Snooze(s status.Session, until time.Time) error {
	return f.did("snooze", s.ID, until.Format(time.TimeOnly))
}
func (f *fake) Preview(_ context.Context, s status.Session) status.Detail {
	d := f.asked
	d.Session, d.Episode = s.ID, s.Episode
	return d
}
func (f *fake) Answer(_ context.Context, s status.Session, answer string) error {
	return f.did("answer", s.ID, s.Episode, answer)
}
func (f *fake) Jump(_ context.Context, s status.Session) error       { return f.did("jump", s.ID) }
func (f *fake) JumpToEvent(_ context.Context, id string) error       { return f.did("jump", id) }
func (f *fake) MarkSeen(s ...status.Session) error                   { return f.did("seen", s[0].ID) }
func (f *fake) Rename(s status.Session, alias string) error          { return f.did("rename", s.ID, alias) }
func (f *fake) Ack(ids ...string) error                              { return f.did("ack", ids[0]) }
func (f *fake) AckAll() error                                        { return f.did("ack all") }
func (f *fake) ClearInbox(all bool) (int, error)                     { return 0, f.did("clear", fmt.Sprint(all)) }
func (f *fake) Peek(context.Context, status.Session) (string, error) { return f.screen, nil }
func (f *fake) Location(status.Session) string                       { return "tmux main:1" }
func (f *fake) Ledger() (statusd.Ledger, error)                      { return f.ledger, nil }
func (f *fake) Usage() statusd.Usage                                 { return f.usage }
func (f *fake) FetchUsage(context.Context) error                     { return nil }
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
	u := &user{fake: new(fake), t: t, time: noon}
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
	u.gets(statusd.Update{Snapshot: status.NewSnapshot(sessions, counts), Settings: config.Defaults()})
}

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
