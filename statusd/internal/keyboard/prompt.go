// Package keyboard decides from an agent's screen whether keys are safe to send:
// whether a dialog is the one that the user was shown, and whether a prompt would
// land in the input line.
package keyboard

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
)

// Pane is the part of terminal.Pane that this package needs.
type Pane interface {
	Read(ctx context.Context) (terminal.Screen, error)
	Paste(ctx context.Context, text terminal.Pasteable) error
	Press(ctx context.Context, key terminal.Key) error
}

// styledPane is a Pane that can tell its colours too.
type styledPane interface {
	ReadStyled(ctx context.Context) (string, error)
}

// Every error of Prompt wraps one of these, and its cause.
var (
	ErrNotTyped     = errors.New("nothing was typed")
	ErrNotSubmitted = errors.New("the text was typed but not submitted")
	// ErrUnconfirmed means that the prompt may or may not have arrived.
	ErrUnconfirmed = status.Unconfirmed(errors.New("the text was typed and Enter was pressed, but the agent was not seen to take it"))
)

var (
	errNoRule  = errors.New("no screen rule knows this agent's input line")
	errShell   = errors.New("the text starts with !, which agents run as a shell command")
	errDialog  = errors.New("the agent is waiting for a decision")
	errNoInput = errors.New("the agent's input line is not on its screen; a menu or its shell mode may be open")
	errDraft   = errors.New("the agent's input line already holds text")
	errMenu    = errors.New("a menu or a list of completions is open, and Enter would pick from it")
	errOther   = errors.New("the agent's input line does not show it")
	errStays   = errors.New("its input line has not emptied")
)

const (
	readEvery = 50 * time.Millisecond
	// An agent that redraws may be caught with none or half of its input line.
	redrawLimit = 500 * time.Millisecond
	// drawLimit is how long a busy agent may take to show a paste, or to take it.
	drawLimit = 5 * time.Second
	// Codex and Gemini CLI take an Enter for a line break until they have digested
	// a paste, which on a busy machine is well after they have drawn it.
	beforeEnter = 750 * time.Millisecond
)

// Read returns what a pane shows, in the form that Rules.Dialog and Rules.Input read.
func Read(ctx context.Context, pane Pane) (screenrules.Screen, error) {
	var styled string
	if p, ok := pane.(styledPane); ok {
		styled, _ = p.ReadStyled(ctx) // without colours the rules only offer less
	}
	s, err := pane.Read(ctx)
	if err != nil {
		return screenrules.Screen{}, fmt.Errorf("its screen cannot be read: %w", err)
	}
	return screenrules.Screen{Text: s.Text, Title: s.Title, Alt: s.Alt, Styled: styled}, nil
}

// Prompt types text into the agent's empty input line, presses Enter once it
// shows there, and returns nil once the agent has taken it. It pastes and presses
// at most once. unchanged can veto the paste and the Enter; only a last look at
// the screen comes between it and either.
func Prompt(ctx context.Context, pane Pane, rules *screenrules.Rules, text terminal.Pasteable, unchanged func() error) error {
	t := typist{pane: pane, rules: rules, text: text.String(), unchanged: unchanged}
	if err := t.paste(ctx); err != nil {
		return fmt.Errorf("%w: %w", ErrNotTyped, err)
	}
	before, err := t.submit(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotSubmitted, err)
	}
	wasAtRest := rules.Judge(before).State != screenrules.Working
	if err := t.await(ctx, drawLimit, func(s screenrules.Screen) error { return t.taken(s, wasAtRest) }); err != nil {
		return fmt.Errorf("%w: %w", ErrUnconfirmed, err)
	}
	return nil
}

// typist types one prompt.
type typist struct {
	pane      Pane
	rules     *screenrules.Rules
	text      string
	unchanged func() error
}

// openEnded matches a text whose last word agents would offer to complete, such
// as @main, or whose last backslash would turn Enter into a line break. A space
// ends that word. A slash command gets none, as it would bring up its arguments.
var openEnded = regexp.MustCompile(`(?:(?:^|\s)[@$#]\S*|\s/\S*|\\)$`)

func (t typist) paste(ctx context.Context) error {
	if t.rules == nil || !t.rules.KnowsInput() {
		return errNoRule
	} else if strings.HasPrefix(strings.TrimSpace(t.text), "!") {
		return errShell
	}
	text := t.text
	if openEnded.MatchString(text) {
		text += " "
	}
	paste, err := terminal.ParsePaste(text)
	if err != nil {
		return err
	}
	if err := t.await(ctx, redrawLimit, t.empty); err != nil {
		return err
	}
	if _, err := t.lastLook(ctx, t.empty); err != nil {
		return err
	}
	return t.pane.Paste(ctx, paste)
}

// submit returns the screen as it was just before Enter.
func (t typist) submit(ctx context.Context) (screenrules.Screen, error) {
	if err := t.await(ctx, drawLimit, t.typed); err != nil {
		return screenrules.Screen{}, err
	}
	if err := sleep(ctx, beforeEnter); err != nil {
		return screenrules.Screen{}, err
	}
	before, err := t.lastLook(ctx, t.typed)
	if err != nil {
		return before, err
	}
	return before, t.pane.Press(ctx, terminal.Enter)
}

// lastLook reads the screen after everything else, since a dialog that opens
// from then on would get the keys. It looks again at a screen caught half drawn.
func (t typist) lastLook(ctx context.Context, check func(screenrules.Screen) error) (screenrules.Screen, error) {
	for deadline := time.Now().Add(redrawLimit); ; {
		if err := t.unchanged(); err != nil {
			return screenrules.Screen{}, err
		}
		s, err := Read(ctx, t.pane)
		if err != nil {
			return s, err
		}
		if err := check(s); err == nil || errors.Is(err, errDialog) || time.Now().After(deadline) {
			return s, err
		}
		if err := sleep(ctx, readEvery); err != nil {
			return s, err
		}
	}
}

// await reads the screen until check has no objection, or returns its last one.
func (t typist) await(ctx context.Context, limit time.Duration, check func(screenrules.Screen) error) error {
	for deadline := time.Now().Add(limit); ; {
		s, err := Read(ctx, t.pane)
		if err != nil {
			return err
		}
		if err := check(s); err == nil || errors.Is(err, errDialog) || time.Now().After(deadline) {
			return err
		}
		if err := sleep(ctx, readEvery); err != nil {
			return err
		}
	}
}

func (t typist) input(s screenrules.Screen) (screenrules.Input, error) {
	in, ok := t.rules.Input(s)
	if ok && in.Menu {
		return in, errMenu
	} else if ok {
		return in, nil
	} else if _, asks := t.rules.Dialog(s); asks {
		return in, errDialog
	}
	return in, errNoInput
}

func (t typist) empty(s screenrules.Screen) error {
	in, err := t.input(s)
	if err == nil && in.Text != "" {
		return errDraft
	}
	return err
}

// typed accepts the text, the agent's mark for it, or its last rows in an input line that has scrolled.
func (t typist) typed(s screenrules.Screen) error {
	in, err := t.input(s)
	if err != nil {
		return err
	}
	shown, text := squeezed(in.Text), squeezed(t.text)
	if in.Pasted || shown == text || strings.Contains(in.Text, "\n") && strings.HasSuffix(text, shown) {
		return nil
	}
	return errOther
}

// taken accepts an empty input line. What the prompt starts may take that line's
// place before it is seen empty: work, a request, or a command's menu. That proves
// nothing if the agent was at work, since it may then have asked by itself.
func (t typist) taken(s screenrules.Screen, wasAtRest bool) error {
	if in, ok := t.rules.Input(s); ok && in.Text == "" {
		return nil
	} else if ok {
		return errStays
	}
	_, err := t.input(s)
	if wasAtRest && (errors.Is(err, errDialog) || strings.HasPrefix(t.text, "/") || t.rules.Judge(s).State == screenrules.Working) {
		return nil
	}
	return err
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
