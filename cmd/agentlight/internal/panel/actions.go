package panel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/config"
	"agentlight/internal/status"
	"agentlight/statusd"
)

// keyNames holds the keys with a name that can be sent, and how each is shown.
var keyNames = map[string]string{"enter": "Enter", "esc": "Esc", "tab": "Tab", "up": "↑", "down": "↓", "ctrl+c": "Ctrl+C"}

// agentKey handles a key on the list.
func (m *model) agentKey(key string) tea.Cmd {
	if key == "w" {
		if !m.agents.nextWaiting() {
			m.say("No agent is waiting.")
		}
		return nil
	}
	action := map[string]func(status.Session) tea.Cmd{
		"y": m.answer("y"), "n": m.answer("n"), "enter": m.answer("enter"), "esc": m.answer("esc"),
		"shift+up": m.answer("up"), "K": m.answer("up"), "shift+down": m.answer("down"), "J": m.answer("down"),
		"x": func(s status.Session) tea.Cmd { return m.send(s, "ctrl+c") },
		"a": func(status.Session) tea.Cmd { m.agents.answering = true; return nil },
		"v": m.view, "f": m.focus, "p": m.prompt, "e": m.explain, "r": m.rename, "s": m.snooze, "m": m.markSeen,
	}[key]
	if action == nil {
		return nil
	}
	s, err := m.agents.current(m.agents.chosen)
	if err != nil {
		m.fail(err)
		return nil
	}
	return action(s)
}

// current returns a session as the list shows it now.
func (a *agents) current(s status.Session) (status.Session, error) {
	for _, row := range a.Sessions {
		if row.ID == s.ID {
			return row, nil
		}
	}
	if s.ID == "" {
		return s, errors.New("there is no session to act on")
	}
	return s, fmt.Errorf("%s has gone, so nothing was sent", s.Name)
}

// answer sends a key only to an agent that waits, so that a stray Enter or Esc does no harm.
func (m *model) answer(key string) func(status.Session) tea.Cmd {
	return func(s status.Session) tea.Cmd {
		if s.Light != status.Waiting {
			m.fail(fmt.Errorf("%s is not waiting; press a to send it keys anyway", s.Name))
			return nil
		}
		if key == "up" || key == "down" {
			return m.send(s, key)
		}
		if cmd, handled := m.answerRequest(s, key); handled {
			return cmd
		}
		if last := &m.agents.replied; last.doubles(s, key, m.now()) {
			last.at = m.now() // a held key never gets through
			m.fail(fmt.Errorf("%s has just been answered; if it still asks, wait a second and press the key again", s.Name))
			return nil
		}
		if !m.now().Before(m.agents.unreadUntil) {
			m.agents.replied = reply{s.ID, s.Episode, key, m.now()}
		}
		return m.send(s, keyFor(s, key))
	}
}

// answerKey handles a key while all of them go to the agent.
func (m *model) answerKey(key string) tea.Cmd {
	if key == "space" {
		key = " "
	}
	if key == "left" || key == "q" {
		m.agents.answering = false
	} else if keyNames[key] != "" || utf8.RuneCountInString(key) == 1 {
		return m.send(m.agents.chosen, key)
	}
	return nil
}

func (m *model) send(s status.Session, key string) tea.Cmd {
	if m.now().Before(m.agents.unreadUntil) {
		m.fail(fmt.Errorf("%s has a new request; read it and press the key again", s.Name))
		return nil
	}
	return m.start(job{
		do:   func(ctx context.Context) error { return offerFocus(m.store.Send(ctx, s, key), s) },
		done: fmt.Sprintf("Sent %s to %s.", cmp.Or(keyNames[key], key), s.Name),
	})
}

// offerFocus adds the way out for a terminal that cannot be typed into.
func offerFocus(err error, s status.Session) error {
	if errors.Is(err, statusd.ErrNoChannel) && s.Host == "" && !s.Headless {
		return fmt.Errorf("%w; press f in the list to jump there", err)
	}
	return err
}

func (m *model) focus(s status.Session) tea.Cmd {
	return m.jump(func(ctx context.Context) error { return m.store.Jump(ctx, s) })
}

func (m *model) markSeen(s status.Session) tea.Cmd {
	return m.start(job{do: func(context.Context) error { return m.store.MarkSeen(s) }})
}

func (m *model) prompt(s status.Session) tea.Cmd {
	m.box = &box{title: "Prompt for " + s.Name, verb: "send", multiline: true, submit: func(text string) (job, error) {
		now, err := m.agents.current(s)
		if strings.TrimSpace(text) == "" {
			err = errors.New("type a prompt first, or press Esc")
		}
		return job{
			do:   func(ctx context.Context) error { return offerFocus(m.store.Prompt(ctx, now, text), s) },
			done: "Sent the prompt to " + s.Name + ".",
		}, err
	}}
	return nil
}

func (m *model) rename(s status.Session) tea.Cmd {
	m.box = &box{title: "Rename " + s.Project + " (empty restores it)", verb: "rename", submit: func(alias string) (job, error) {
		return job{do: func(context.Context) error { return m.store.Rename(s, strings.TrimSpace(alias)) }}, nil
	}}
	m.insert(s.Alias)
	return nil
}

func (m *model) snooze(s status.Session) tea.Cmd {
	m.box = &box{title: "Snooze " + s.Name + " for (empty ends it)", verb: "snooze", submit: func(length string) (job, error) {
		var until time.Time
		length = strings.TrimSpace(length)
		if length != "" {
			d, err := config.ParseDuration(length)
			if err != nil || d <= 0 {
				return job{}, errors.New("use a length such as 30m, 2h or 1d")
			}
			until = m.now().Add(d)
		}
		return job{do: func(context.Context) error { return m.store.Snooze(s, until) }}, nil
	}}
	if !s.SnoozedUntil.After(m.now()) {
		m.insert("30m")
		m.box.suggested = true
	}
	return nil
}
