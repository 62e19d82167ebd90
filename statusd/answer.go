package statusd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"agentlight/internal/proc"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/focus"
)

// ErrNoChannel is wrapped by the errors of Send, Prompt and Peek when the
// session's terminal cannot be reached from outside. Jump may still work.
var ErrNoChannel = terminal.ErrNoChannel

// Send presses a key in the session's own pane: one character, or enter, esc,
// tab, up, down or ctrl+c. Pass the session as the user saw it: nothing is sent
// if its process, state or request is no longer the same.
func (s *Store) Send(ctx context.Context, session status.Session, key string) error {
	press, err := terminal.ParseKey(key)
	if err != nil {
		return err
	}
	p, err := typablePane(ctx, session)
	if err == nil {
		err = s.stillThere(session, focus.Unchanged)
	}
	if err == nil {
		err = p.Press(ctx, press)
	}
	if err != nil {
		return fmt.Errorf("nothing was sent to %s: %w", session.Name, err)
	}
	return nil
}

// Codex and Gemini CLI take an Enter for a line break until they have digested
// a paste, which on a busy machine is well after they have drawn it.
const (
	drawLimit   = 3 * time.Second
	drawStep    = 250 * time.Millisecond
	beforeEnter = 500 * time.Millisecond
)

// awaitRedraw returns a function that waits until the pane's text has changed and come to rest.
func (s *Store) awaitRedraw(ctx context.Context, p terminal.Pane) func() {
	if !s.settings().Screen.Enabled {
		return func() {}
	}
	before, _ := p.Read(ctx)
	return func() {
		last := before
		for deadline := time.Now().Add(drawLimit); time.Now().Before(deadline); {
			time.Sleep(drawStep)
			now, err := p.Read(ctx)
			if err != nil || now.Text != before.Text && now.Text == last.Text {
				return
			}
			last = now
		}
	}
}

// Prompt pastes text into the session's own pane and presses Enter, under
// Send's conditions. It is refused while the session waits for a decision.
func (s *Store) Prompt(ctx context.Context, session status.Session, text string) error {
	var p terminal.Pane
	paste, err := terminal.ParsePaste(text)
	if session.State == status.AwaitingInput {
		err = focus.ErrWaiting
	}
	if err == nil {
		p, err = typablePane(ctx, session)
	}
	var drawn func()
	if err == nil {
		drawn = s.awaitRedraw(ctx, p)
		err = s.stillThere(session, focus.Unchanged)
	}
	if err == nil {
		err = p.Paste(ctx, paste)
	}
	if err != nil {
		return fmt.Errorf("nothing was sent to %s: %w", session.Name, err)
	}
	drawn()
	time.Sleep(beforeEnter)
	// A turn may end meanwhile, but Enter would approve a dialog that has opened.
	err = s.stillThere(session, focus.NoDialog)
	if err == nil {
		err = p.Press(ctx, terminal.Enter)
	}
	if err != nil {
		return fmt.Errorf("the text was pasted into %s but not submitted: %w", session.Name, err)
	}
	return nil
}

func typablePane(ctx context.Context, session status.Session) (terminal.Pane, error) {
	if session.Headless {
		return terminal.Pane{}, fmt.Errorf("%w: it runs without a screen and reads no keys", ErrNoChannel)
	}
	p, err := paneOf(ctx, session)
	if err == nil {
		err = p.Typable()
	}
	return p, err
}

func paneOf(ctx context.Context, session status.Session) (terminal.Pane, error) {
	target, err := focus.Target(session)
	if err != nil {
		return terminal.Pane{}, fmt.Errorf("%w: %w", ErrNoChannel, err)
	}
	p, err := new(terminal.Survey).Locate(ctx, target)
	if errors.Is(err, terminal.ErrNoTerminal) {
		err = fmt.Errorf("%w: %w", ErrNoChannel, err)
	}
	return p, err
}

// stillThere lets judge see a fresh snapshot, and then checks that the
// session's process is the one that reads the keyboard. It comes last before any key.
func (s *Store) stillThere(session status.Session, judge func(status.Session, status.Snapshot) error) error {
	fresh, err := s.Snapshot()
	if err == nil {
		err = judge(session, fresh)
	}
	if err != nil {
		return err
	}
	info, err := proc.Stat(session.Process.PID)
	if err != nil || !proc.Alive(session.Process) {
		return terminal.ErrGone
	} else if info.Group != info.Foreground {
		return errors.New("it is not in the foreground of its terminal")
	}
	return nil
}
