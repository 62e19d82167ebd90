package keyboard

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"agentlight/internal/screenrules"
	"agentlight/internal/terminal"
)

// fakeAgent shows one screen until the paste, one until Enter, and one from then on.
type fakeAgent struct {
	screens   [3]string
	unread    error
	got       []string
	pasted    time.Time
	enteredIn time.Duration
}

func (a *fakeAgent) Read(context.Context) (terminal.Screen, error) {
	return terminal.Screen{Text: a.screens[len(a.got)]}, a.unread
}

func (a *fakeAgent) Paste(_ context.Context, text terminal.Pasteable) error {
	a.got, a.pasted = append(a.got, text.String()), time.Now()
	return nil
}

func (a *fakeAgent) Press(_ context.Context, key terminal.Key) error {
	a.got, a.enteredIn = append(a.got, string(key)), time.Since(a.pasted)
	return nil
}

// box is Claude Code's input line.
func box(text string) string {
	rule := strings.Repeat("─", 40)
	return rule + "\n❯ " + strings.ReplaceAll(text, "\n", "\n  ") + "\n" + rule
}

func prompt(t *testing.T, a *fakeAgent, rules *screenrules.Rules, text string, unchanged func() error) (err error) {
	t.Helper()
	paste, err := terminal.ParsePaste(text)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) { err = Prompt(t.Context(), a, rules, paste, unchanged) })
	return err
}

func TestAPromptGoesOnlyWhereItShows(t *testing.T) {
	rules, dialog := recorded(t, "claude/command")
	_, menu := recorded(t, "claude/model-menu")
	const working, offer = "\n  esc to interrupt", "  ❯ /model   Switch model\n"
	empty, typed := box(""), box("fix it")
	sent := []string{"fix it", "\r"}
	for _, c := range []struct {
		name, text   string
		screens      [3]string
		got          []string
		stage, cause error
	}{
		{"at rest", "fix it", [3]string{empty, typed, empty}, sent, nil, nil},
		{"at work", "fix it", [3]string{empty + working, typed + working, empty + working}, sent, nil, nil},
		{"over the placeholder", "fix it", [3]string{box(`Try "fix lint errors"`), typed, empty}, sent, nil, nil},
		{"shown by a mark", "fix it", [3]string{empty, box("[Pasted text #1 +3 lines]"), empty}, sent, nil, nil},
		{"scrolled", "a\nb\nc", [3]string{empty, box("b\nc"), empty}, []string{"a\nb\nc", "\r"}, nil, nil},
		{"ending in a mention", "read @a", [3]string{empty, box("read @a"), empty}, []string{"read @a ", "\r"}, nil, nil},
		{"ending in a backslash", `a\`, [3]string{empty, box(`a\`), empty}, []string{`a\ `, "\r"}, nil, nil},
		{"a command in full", "/model", [3]string{empty, offer + box("/model"), menu.Text}, []string{"/model", "\r"}, nil, nil},
		{"the turn asks at once", "fix it", [3]string{empty, typed, dialog.Text}, sent, nil, nil},

		{"a draft", "fix it", [3]string{box("half")}, nil, ErrNotTyped, errDraft},
		{"a menu", "fix it", [3]string{menu.Text}, nil, ErrNotTyped, errNoInput},
		{"a dialog", "fix it", [3]string{dialog.Text}, nil, ErrNotTyped, errDialog},
		{"a shell below the agent's last screen", "fix it", [3]string{empty + "\ndev@box:~$"}, nil, ErrNotTyped, errNoInput},
		{"a shell command", " !ls", [3]string{empty}, nil, ErrNotTyped, errShell},

		{"it never shows", "fix it", [3]string{empty, empty}, sent[:1], ErrNotSubmitted, errOther},
		{"the user types too", "fix it", [3]string{empty, box("fix itx")}, sent[:1], ErrNotSubmitted, errOther},
		{"only its end arrives", "fix it", [3]string{empty, box("it")}, sent[:1], ErrNotSubmitted, errOther},
		{"a dialog opens", "fix it", [3]string{empty, dialog.Text}, sent[:1], ErrNotSubmitted, errDialog},
		{"half a command", "/mod", [3]string{empty, offer + box("/mod")}, []string{"/mod"}, ErrNotSubmitted, errMenu},

		{"Enter is dropped", "fix it", [3]string{empty, typed, typed}, sent, ErrUnconfirmed, errStays},
		{"earlier work asks", "fix it", [3]string{empty + working, typed + working, dialog.Text}, sent, ErrUnconfirmed, errDialog},
	} {
		a := &fakeAgent{screens: c.screens}
		err := prompt(t, a, rules, c.text, func() error { return nil })
		if !errors.Is(err, c.stage) || !errors.Is(err, c.cause) || !slices.Equal(a.got, c.got) {
			t.Errorf("%s: the agent got %q, and the error is %v", c.name, a.got, err)
		}
		if len(a.got) == 2 && a.enteredIn < beforeEnter {
			t.Errorf("%s: Enter came %v after the paste", c.name, a.enteredIn)
		}
	}
}

func TestWhatChangesAtTheLastMomentGetsNoKey(t *testing.T) {
	rules, dialog := recorded(t, "claude/command")
	gone := errors.New("the session has ended")
	for step, stage := range []error{ErrNotTyped, ErrNotSubmitted} {
		for _, cause := range []error{gone, errDialog} {
			a := &fakeAgent{screens: [3]string{box(""), box("fix it"), box("")}}
			err := prompt(t, a, rules, "fix it", func() error {
				if len(a.got) != step {
					return nil
				} else if errors.Is(cause, gone) {
					return gone
				}
				a.screens[step] = dialog.Text
				return nil
			})
			if !errors.Is(err, stage) || !errors.Is(err, cause) || len(a.got) != step {
				t.Errorf("the agent got %q, and the error is %v; want %v: %v", a.got, err, stage, cause)
			}
		}
	}
}

func TestAHalfDrawnInputLineIsLookedAtAgain(t *testing.T) {
	rules, _ := recorded(t, "claude/empty")
	whole := [3]string{box(`Try "fix lint errors"`), box("fix it"), box("")}
	a, looks := &fakeAgent{}, 0
	a.screens = whole
	err := prompt(t, a, rules, "fix it", func() error {
		if a.screens, looks = whole, looks+1; looks%2 == 1 {
			a.screens = [3]string{box("Tr"), box("fix"), box("")}
		}
		return nil
	})
	if err != nil || !slices.Equal(a.got, []string{"fix it", "\r"}) {
		t.Errorf("the agent got %q, and the error is %v", a.got, err)
	}
}

func TestAPromptNeedsAScreenAndARule(t *testing.T) {
	rules, _ := recorded(t, "claude/empty")
	for cause, rules := range map[error]*screenrules.Rules{terminal.ErrNoChannel: rules, errNoRule: nil} {
		a := &fakeAgent{unread: terminal.ErrNoChannel}
		if err := prompt(t, a, rules, "fix it", nil); !errors.Is(err, ErrNotTyped) || !errors.Is(err, cause) || a.got != nil {
			t.Errorf("the agent got %q, and the error is %v; want %v", a.got, err, cause)
		}
	}
}
