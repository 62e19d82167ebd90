package statusd

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"agentlight/assets"
	"agentlight/internal/advice"
	"agentlight/internal/paths"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/internal/text"
	"agentlight/statusd/internal/focus"
	"agentlight/statusd/internal/keyboard"
)

// paneView is one reading of a session's pane. It is content.
type paneView struct {
	pane    terminal.Pane
	screen  screenrules.Screen
	library *screenrules.Library
	rules   *screenrules.Rules // nil for an agent that has none
}

var errScreenOff = errors.New("screen.enabled is off, so its screen is not read")

func (c *core) viewPane(ctx context.Context, row status.Session) (v paneView, err error) {
	if v.pane, err = paneOf(ctx, row); err != nil {
		return v, err
	} else if !c.store.Settings().Screen.Enabled {
		return v, errScreenOff
	}
	v.library = c.rules.current()
	v.rules, _ = v.library.Rules(row.Agent)
	v.screen, err = keyboard.Read(ctx, v.pane)
	return v, err
}

func paneOf(ctx context.Context, row status.Session) (terminal.Pane, error) {
	if row.Headless {
		return terminal.Pane{}, fmt.Errorf("%w: it runs without a screen and reads no keys", ErrNoChannel)
	}
	target, err := focus.Target(row)
	if err != nil {
		return terminal.Pane{}, fmt.Errorf("%w: %w", ErrNoChannel, err)
	}
	p, err := new(terminal.Survey).Locate(ctx, target)
	if errors.Is(err, terminal.ErrNoTerminal) {
		err = fmt.Errorf("%w: %w", ErrNoChannel, err)
	}
	return p, err
}

// whyUnreadable adds what would give a session a pane that can be reached.
func whyUnreadable(err error) error {
	if errors.Is(err, ErrNoChannel) {
		return advice.With(err, "an agent in tmux or under `agentlight run` can be answered")
	}
	return err
}

func (v paneView) dialog() (screenrules.Dialog, bool) {
	if v.rules == nil {
		return screenrules.Dialog{}, false
	}
	return v.rules.Dialog(v.screen)
}

// evidence returns the line of the screen that shows the session's state, or "".
func (v paneView) evidence(row status.Session) string {
	line := v.library.Evidence(row.Agent, v.screen)
	if line == "" && row.Source == status.FromPrompt {
		line = v.screen.LastLine()
	}
	return text.Clean(line, 300)
}

// endOfPane returns a screen's last lines that say something, without the frame round them.
func endOfPane(screen string) string {
	const most = 30
	isFrame := func(r rune) bool { return unicode.IsSpace(r) || r >= '─' && r <= '▟' }
	var lines []string
	for line := range strings.Lines(screen) {
		if words := strings.TrimFunc(line, isFrame); words != "" {
			lines = append(lines, words)
		}
	}
	return strings.Join(lines[max(len(lines)-most, 0):], "\n")
}

// wholePane keeps each row as it is, frames too, for a user who types into the pane.
func wholePane(screen string) string { return screen }

// ruleCache keeps compiled screen rules from one reading to the next.
type ruleCache struct {
	dirs    paths.Dirs
	mu      sync.Mutex
	library *screenrules.Library
}

func (c *ruleCache) current() *screenrules.Library {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.library == nil {
		c.library = screenrules.Open(assets.Rules(), c.dirs.Rules())
	}
	c.library = c.library.Refresh()
	return c.library
}
