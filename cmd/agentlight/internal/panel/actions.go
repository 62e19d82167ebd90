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

// leaveKey ends the mode in which keys go to the agent. No dialog has a use for it.
const leaveKey = "ctrl+]"

// keyNames holds the keys with a name that can be sent, and how each is shown.
var keyNames = map[string]string{
	"enter": "Enter", "esc": "Esc", "tab": "Tab", "backspace": "Backspace", "ctrl+c": "Ctrl+C",
	"up": "↑", "down": "↓", "left": "←", "right": "→",
}

// agentKey handles a key on the list.
func (m *model) agentKey(key string) tea.Cmd {
	if key == "w" {
		if !m.agents.nextWaiting() {
			m.say("No agent is waiting.")
		}
		return nil
	}
	action := map[string]func(status.Session) tea.Cmd{
		"x":      func(s status.Session) tea.Cmd { return m.send(s, "ctrl+c") },
		wordsKey: m.answerInWords, "a": m.beginTyping, "v": m.view, "enter": m.view,
		"f": m.focus, "p": m.prompt, "e": m.explain, "r": m.rename, "s": m.snooze, "m": m.markSeen, "d": m.dismiss,
	}[key]
	if answer := answerOf(key); answer != "" {
		action = func(s status.Session) tea.Cmd { return m.answer(s, answer) }
	}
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

// beginTyping passes every key to the session from now on, with its pane in view.
func (m *model) beginTyping(status.Session) tea.Cmd {
	m.agents.answering = true
	return m.tick()
}

// typeKey handles a key while all of them go to the agent.
func (m *model) typeKey(key string) tea.Cmd {
	if key == "space" {
		key = " "
	}
	switch s := m.agents.chosen; {
	case key == leaveKey:
		m.agents.answering = false
	case keyNames[key] == "" && utf8.RuneCountInString(key) != 1:
	case m.card().Source == "":
		m.fail(fmt.Errorf("the pane of %s is not in view yet, so nothing was sent", s.Name))
	default:
		return m.send(s, key)
	}
	return nil
}

func (m *model) send(s status.Session, key string) tea.Cmd {
	if m.now().Before(m.agents.unreadUntil) {
		m.fail(fmt.Errorf("%s has a new request; read it and press the key again", s.Name))
		return nil
	}
	return m.start(job{
		do: func(ctx context.Context) error {
			return offerFocus(m.store.Do(ctx, s.Action(status.DoSend).WithText(key)), s)
		},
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
	return m.jump(m.do(s.Action(status.DoJump), "").do)
}

func (m *model) markSeen(s status.Session) tea.Cmd {
	return m.start(m.do(s.Action(status.DoMark), ""))
}

func (m *model) dismiss(s status.Session) tea.Cmd {
	return m.start(m.do(s.Action(status.DoDismiss), "Dismissed "+s.Name+". It comes back when its state changes."))
}

func (m *model) prompt(s status.Session) tea.Cmd {
	m.box = &box{title: "Prompt for " + s.Name, verb: "send", multiline: true, submit: func(text string) (job, error) {
		now, err := m.agents.current(s)
		if strings.TrimSpace(text) == "" {
			err = errors.New("type a prompt first, or press Esc")
		}
		return job{
			do: func(ctx context.Context) error {
				return offerFocus(m.store.Do(ctx, now.Action(status.DoPrompt).WithText(text)), s)
			},
			done: "Sent the prompt to " + s.Name + ".",
		}, err
	}}
	return nil
}

func (m *model) rename(s status.Session) tea.Cmd {
	m.box = &box{title: "Rename " + s.Project + " (empty restores it)", verb: "rename", submit: func(alias string) (job, error) {
		return m.do(s.Action(status.DoRename).WithText(strings.TrimSpace(alias)), ""), nil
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
		return m.do(s.Action(status.DoSnooze).WithEnd(until), ""), nil
	}}
	if !s.SnoozedUntil.After(m.now()) {
		m.insert("30m")
		m.box.suggested = true
	}
	return nil
}
