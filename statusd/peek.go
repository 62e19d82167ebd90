package statusd

import (
	"context"
	"sync"

	"agentlight/assets"
	"agentlight/internal/paths"
	"agentlight/internal/screenrules"
	"agentlight/internal/status"
	"agentlight/internal/terminal"
	"agentlight/internal/text"
)

// Peek returns the line on the session's screen that is the evidence for its
// state, or "" if there is none. The line is content: show it, and never store it.
func (s *Store) Peek(ctx context.Context, session status.Session) (line string, err error) {
	if settings := s.settings(); !settings.Screen.Enabled || !settings.Details.Enabled || session.Headless {
		return "", nil
	}
	_, shown, err := readPane(ctx, session)
	if err != nil {
		return "", err
	}
	line = peekRules(s.dirs).Evidence(session.Agent, shown)
	if line == "" && session.Source == status.FromPrompt {
		line = shown.LastLine()
	}
	return text.Clean(line, 300), nil
}

func readPane(ctx context.Context, session status.Session) (terminal.Pane, screenrules.Screen, error) {
	p, err := paneOf(ctx, session)
	if err != nil {
		return p, screenrules.Screen{}, err
	}
	now, err := p.Read(ctx)
	return p, screenrules.Screen{Text: now.Text, Title: now.Title, Alt: now.Alt}, err
}

// peekLibrary keeps compiled rules from one Peek to the next.
var peekLibrary struct {
	sync.Mutex
	dirs  paths.Dirs
	rules *screenrules.Library
}

func peekRules(dirs paths.Dirs) *screenrules.Library {
	peekLibrary.Lock()
	defer peekLibrary.Unlock()
	if peekLibrary.rules == nil || peekLibrary.dirs != dirs {
		peekLibrary.dirs, peekLibrary.rules = dirs, screenrules.Open(assets.Rules(), dirs.Rules())
	}
	peekLibrary.rules = peekLibrary.rules.Refresh()
	return peekLibrary.rules
}
