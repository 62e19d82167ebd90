package panel

import (
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"
)

const doubleClick = 400 * time.Millisecond

// click is a press on a row.
type click struct {
	row string
	at  time.Time
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	if m.box != nil && key.Text != "" {
		m.insert(key.Text)
		return nil
	}
	return m.act(key.String())
}

// act carries out a key, whether it was typed or its hint was clicked.
func (m *model) act(key string) tea.Cmd {
	switch {
	case m.box != nil:
		return m.boxKey(key)
	case m.agents.answering:
		return m.typeKey(key)
	case m.now().Before(m.agents.typingUntil):
		// As a command, a y or a digit that was meant as text would approve a dialog unread.
		m.agents.typingUntil = m.now().Add(typingPause)
		m.fail(fmt.Errorf("%s has moved on, so keys no longer go to it; stop typing for a second", m.agents.chosen.Name))
		return nil
	case key == "ctrl+c", key == "q" && m.page == nil:
		return tea.Quit
	case m.page != nil && m.page.request && (answerOf(key) != "" || key == wordsKey || key == "p"):
		return m.agentKey(key)
	case m.page != nil && m.page.request && key == "enter": // a doubled Enter does not close what the first one opened
		return nil
	case m.page != nil:
		if !m.move(key) {
			m.page = nil
		}
		return nil
	case m.move(key):
		return nil
	}
	switch key {
	case "tab", "right":
		return m.show(m.tab + 1)
	case "shift+tab", "left":
		return m.show(m.tab - 1)
	case "?":
		m.page = &page{}
		return nil
	}
	switch m.tab {
	case agentsTab:
		return m.agentKey(key)
	case inboxTab:
		return m.inboxKey(key)
	}
	return m.usageKey(key)
}

// move moves the selection or scrolls, and reports whether the key is one for that.
func (m *model) move(key string) bool {
	const far = 1 << 20
	screenful := max(m.height/2-3, 1)
	by, ok := map[string]int{
		"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -screenful, "pgdown": screenful, "home": -far, "g": -far, "end": far, "G": far,
	}[key]
	switch {
	case !ok:
	case m.page != nil:
		m.page.top += by
	case m.tab == agentsTab:
		m.agents.move(by)
	case m.tab == inboxTab:
		m.inbox.move(by)
	default:
		m.usage.top += by
	}
	return ok
}

func (m *model) mouse(msg tea.MouseMsg) tea.Cmd {
	at := msg.Mouse()
	if _, wheel := msg.(tea.MouseWheelMsg); wheel && m.box == nil && !m.agents.answering {
		m.move(map[tea.MouseButton]string{tea.MouseWheelUp: "up", tea.MouseWheelDown: "down"}[at.Button])
	}
	if _, pressed := msg.(tea.MouseClickMsg); !pressed || at.Button != tea.MouseLeft {
		return nil
	}
	lines := m.layout()
	if at.Y < 0 || at.Y >= len(lines) {
		return nil
	}
	hit := lines[at.Y]
	switch s := hit.at(at.X); {
	case s.key != "":
		return m.act(s.key)
	case m.box != nil:
	case s.tab != nil:
		return m.show(*s.tab)
	case hit.row != "":
		return m.clickRow(hit.row)
	}
	return nil
}

func (m *model) clickRow(row string) tea.Cmd {
	double := m.clicked.row == row && m.now().Sub(m.clicked.at) < doubleClick
	m.clicked = click{row, m.now()}
	if m.tab == agentsTab {
		m.agents.choose(row)
	} else {
		m.inbox.chosen = row
	}
	if double {
		m.clicked = click{}
		return m.act("f")
	}
	return nil
}
