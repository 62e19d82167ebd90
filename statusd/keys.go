package statusd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"agentlight/internal/files"
	"agentlight/internal/proc"
	"agentlight/internal/retry"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/statusd/internal/callers"
	"agentlight/statusd/internal/focus"
	"agentlight/statusd/internal/gate"
	"agentlight/statusd/internal/keyboard"
	"agentlight/statusd/internal/remote"
	"agentlight/statusd/internal/requests"
)

const (
	// takeWait is how long a busy agent may take to act on a key, and takeStep how often its screen is read meanwhile.
	takeWait, takeStep = 5 * time.Second, 50 * time.Millisecond
	// keyboardLocks is how many locks all terminals share, so that lock files do not pile up.
	keyboardLocks = 16
)

// takeKeyboard keeps two callers, in any process, from typing into one terminal at once.
// The second would judge by a screen that has yet to show what the first did.
func (c *core) takeKeyboard(row status.Session) (release func(), err error) {
	release, err = files.Lock(c.store.dirs.Lock("keyboard-"+strconv.Itoa(row.Process.PID%keyboardLocks)), takeWait)
	if errors.Is(err, files.ErrLocked) {
		err = errors.New("another answer or prompt is still on its way")
	}
	return release, err
}

// answerByKeys presses the dialog's own key for an answer, and waits until the dialog has gone.
// A message that goes with a no is typed after that.
func (c *core) answerByKeys(ctx context.Context, row status.Session, p presented, a status.Action) error {
	answer := a.Word()
	key, err := terminal.ParseKey(p.dialog.Keys[answer])
	if err != nil {
		return err
	}
	var feedback terminal.Pasteable
	if a.Text != "" {
		if feedback, err = parseFeedback(a.Text); err != nil {
			return err
		}
	}
	release, err := c.takeKeyboard(row)
	if err != nil {
		return err
	}
	defer release()
	press := func() error {
		if c.unsure.has(p) {
			return errors.New("this dialog has not acted on an earlier key, and a second could reach the next one; jump to it")
		}
		if err := c.stillThere(row, focus.Unchanged); err != nil {
			return err
		}
		// The screen is read last of all: the key goes to whatever it shows.
		view := p.view
		if view.screen, err = keyboard.Read(ctx, view.pane); err != nil {
			return err
		} else if now, _ := view.dialog(); now.Text != p.dialog.Text || now.Plan != p.dialog.Plan || now.Keys[answer] != p.dialog.Keys[answer] {
			return errCardChanged
		} else if err := requests.InTime(ctx); err != nil {
			return err
		}
		c.unsure.set(p, true)
		if err := view.pane.Press(ctx, key); err != nil {
			return fmt.Errorf("%w: %w", status.ErrUnconfirmed, err)
		} else if !c.dialogLeaves(ctx, row, p) {
			return status.ErrUnconfirmed
		}
		c.unsure.set(p, false)
		return nil
	}
	if p.held {
		err = c.desk.Answer(ctx, a, press)
	} else {
		err = press()
	}
	if err != nil || a.Text == "" {
		return err
	}
	return c.typeFeedback(ctx, row, p.view, feedback)
}

// dialogLeaves waits until the pane has shown something else twice in a row, since one reading may catch
// it half drawn. The next dialog can look just the same, so the end of the row's request counts too.
func (c *core) dialogLeaves(ctx context.Context, row status.Session, p presented) bool {
	ctx, cancel := context.WithTimeout(ctx, takeWait)
	defer cancel()
	view, gone := p.view, 0
	for gone < 2 && retry.Sleep(ctx, takeStep) {
		var err error
		view.screen, err = keyboard.Read(ctx, view.pane)
		if now, _ := view.dialog(); err == nil && now.Text != p.dialog.Text {
			gone++
		} else {
			gone = 0
		}
	}
	if gone == 2 {
		return true
	}
	now, err := c.store.row(row.ID)
	return err == nil && now.State != status.AwaitingInput
}

// unconfirmedKeys remembers the dialogs that were sent a key and were not seen to act on it.
// A stalled agent reads that key later, and would give a second one to its next dialog.
type unconfirmedKeys struct{ bySession sync.Map }

func (u *unconfirmedKeys) nameOf(p presented) string { return status.Hash(p.Episode + p.dialog.Text) }

func (u *unconfirmedKeys) has(p presented) bool {
	name, _ := u.bySession.Load(p.Session)
	return name == u.nameOf(p)
}

func (u *unconfirmedKeys) set(p presented, unconfirmed bool) {
	if unconfirmed {
		u.bySession.Store(p.Session, u.nameOf(p))
	} else {
		u.bySession.Delete(p.Session)
	}
}

// send presses one raw key in the session's own pane.
func (c *core) send(ctx context.Context, who callers.Identity, a status.Action) error {
	key, err := terminal.ParseKey(a.Text)
	if err != nil {
		return err
	}
	row, err := c.asSeen(a)
	if err == nil {
		err = c.pressRaw(ctx, who, row, key)
	}
	if err != nil {
		return fmt.Errorf("nothing was sent to %s: %w", row.Name, err)
	}
	return nil
}

func (c *core) pressRaw(ctx context.Context, who callers.Identity, row status.Session, key terminal.Key) error {
	if c.isOwnDialog(ctx, who, row) {
		return gate.Check(who.Caller, gate.PressKeyInOwnDialog, c.switches())
	}
	pane, err := paneOf(ctx, row)
	if err == nil {
		err = pane.Typable()
	}
	if err != nil {
		return err
	}
	if row.State == status.AwaitingInput && who.Role != gate.Panel { // only a script is quick enough for the key to be ignored
		retry.Sleep(ctx, min(deafDialog, time.Until(row.Since.Add(deafDialog))))
	}
	if err := errors.Join(c.stillThere(row, focus.Unchanged), requests.InTime(ctx)); err != nil {
		return err
	}
	return pane.Press(ctx, key)
}

// isOwnDialog reports whether the caller is the row's own agent, and that shows a dialog. The row may not know of it yet.
func (c *core) isOwnDialog(ctx context.Context, who callers.Identity, row status.Session) bool {
	if !slices.Contains(who.Sessions, row.ID) {
		return false
	}
	view, _ := c.viewPane(ctx, row)
	_, shows := view.dialog()
	return shows || row.State == status.AwaitingInput
}

// prompt gives the session its next prompt: by id if it is at rest and has that route, and else through its empty input line.
func (c *core) prompt(ctx context.Context, who callers.Identity, a status.Action) error {
	text, err := terminal.ParsePaste(a.Text)
	if err != nil {
		return err
	}
	row, err := c.asSeen(a)
	if err == nil && row.Host != "" {
		err = c.promptFar(ctx, who.Caller, row, text.String())
	} else if err == nil {
		if err = c.promptByID(ctx, row, text.String()); errors.Is(err, requests.ErrNoRoute) {
			err = c.typePrompt(ctx, row, text)
		}
	}
	switch _, hostTells := errors.AsType[remote.Failure](err); {
	case hostTells, errors.Is(err, status.ErrUnconfirmed), errors.Is(err, keyboard.ErrNotTyped), errors.Is(err, keyboard.ErrNotSubmitted):
		return fmt.Errorf("%s: %w", row.Name, err)
	case err != nil:
		return fmt.Errorf("nothing was sent to %s: %w", row.Name, err)
	}
	return nil
}

func (c *core) promptByID(ctx context.Context, row status.Session, text string) error {
	// These begin a command of the agent's own, which only its input line knows.
	isCommand := strings.HasPrefix(text, "/") || strings.HasPrefix(text, "!")
	if light := row.State.Light(); isCommand || light == status.Waiting || light == status.Working {
		return requests.ErrNoRoute
	}
	fresh, err := c.store.Snapshot()
	if err == nil {
		err = focus.Unchanged(row, fresh)
	}
	if err != nil {
		return err
	}
	return c.desk.Prompt(ctx, row.ID, text)
}

func (c *core) typePrompt(ctx context.Context, row status.Session, text terminal.Pasteable) error {
	if row.State == status.AwaitingInput {
		return focus.ErrWaiting
	}
	view, err := c.viewPane(ctx, row)
	if err == nil {
		err = view.pane.Typable()
	}
	if err != nil {
		return whyUnreadable(err)
	}
	release, err := c.takeKeyboard(row)
	if err != nil {
		return err
	}
	defer release()
	if err := c.stillThere(row, focus.Unchanged); err != nil {
		return err
	}
	// From here on a turn may end, but Enter would approve a dialog that has opened.
	return keyboard.Prompt(ctx, view.pane, view.rules, text, func() error { return c.stillThere(row, focus.NoDialog) })
}

// asSeen returns the action's row with the state and the episode that its caller saw.
func (c *core) asSeen(a status.Action) (status.Session, error) {
	row, err := c.store.row(a.Session)
	switch {
	case err != nil:
		return status.Session{Name: "the session"}, err
	case row.PID != a.PID:
		return row, errors.New("another process has taken its place")
	case row.State == a.State && row.Episode != a.Episode:
		return row, errors.New("that request or stop is over")
	}
	row.State, row.Episode = a.State, a.Episode
	return row, nil
}

// stillThere lets judge see a fresh snapshot, and then checks that the
// session's process is the one that reads the keyboard.
func (c *core) stillThere(row status.Session, judge func(status.Session, status.Snapshot) error) error {
	fresh, err := c.store.Snapshot()
	if err == nil {
		err = judge(row, fresh)
	}
	if err != nil {
		return err
	}
	info, err := proc.Stat(row.Process.PID)
	switch {
	case err != nil || !proc.Alive(row.Process):
		return terminal.ErrGone
	case info.Group != info.Foreground:
		return errors.New("it is not in the foreground of its terminal")
	case info.Stopped: // it would read the key at some later time
		return errors.New("it is suspended")
	}
	return nil
}
