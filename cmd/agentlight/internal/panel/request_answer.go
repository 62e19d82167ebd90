package panel

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// sight is how much of a card the user has had on the screen.
type sight struct {
	session, digest string
	width           int
	since           time.Time
	lines           int // from the first, with none skipped
}

// followReading notes what of the chosen card is on the screen now.
func (m *model) followReading() (redraw tea.Cmd) {
	card := m.card()
	if card.Digest == "" || m.tab != agentsTab || m.page != nil && !m.page.request {
		m.sight = sight{}
		return nil
	}
	if card.Session != m.sight.session || card.Digest != m.sight.digest || m.width != m.sight.width {
		m.sight = sight{session: card.Session, digest: card.Digest, width: m.width}
		redraw = m.restartSteadiness()
	}
	if m.page == nil {
		if _, whole := m.preview(); whole {
			m.sight.lines = len(m.cardLines())
		}
		return redraw
	}
	// The page's first line is its rule.
	page := scroll(m.requestPage(), &m.page.top, m.bodyHeight())
	if m.page.top-1 <= m.sight.lines {
		m.sight.lines = max(m.sight.lines, m.page.top+len(page)-1)
	}
	return redraw
}

func (m *model) restartSteadiness() tea.Cmd {
	m.sight.since = m.now()
	return m.after(readFor, func(time.Time) tea.Msg { return redrawMsg{} })
}

func (m *model) allInView() bool { return m.sight.lines >= len(m.cardLines()) }
func (m *model) steady() bool    { return m.now().Sub(m.sight.since) >= readFor }

const (
	// sessionKey allows for the session. It is no letter, so that Caps Lock cannot turn another key into it.
	sessionKey = "+"
	wordsKey   = "t"
)

func errUnread(s status.Session) error {
	return fmt.Errorf("not all that %s asks has been in view; press Enter and scroll through it, or f to open it", s.Name)
}

// answerOf returns the answer that a key stands for, or "".
func answerOf(key string) string {
	if len(key) == 1 && key >= "1" && key <= "9" {
		return key
	}
	return map[string]string{"y": status.Allow, "n": status.Deny, sessionKey: status.AllowSession}[key]
}

// answer gives an answer to the card on the screen. The Service refuses it if that is no longer the session's card.
func (m *model) answer(s status.Session, answer string) tea.Cmd {
	card, agrees := m.card(), answer != status.Deny
	repeated := m.now().Sub(m.answeredAt) < swapWithin || len(m.jobs) > 0
	switch {
	case s.Light != status.Waiting:
		m.fail(fmt.Errorf("%s is not waiting; press a to send it keys anyway", s.Name))
	case repeated:
		m.answeredAt = m.now() // a held key never gets through
		m.fail(fmt.Errorf("an answer has only just been given; if %s still asks, wait a second and press the key again", s.Name))
	case card.Digest == "" && m.reading.err == nil, agrees && !m.steady():
		m.fail(fmt.Errorf("%s has a new request; read it and press the key again", s.Name))
		return m.restartSteadiness()
	case card.TakesChoices && !slices.Contains(card.Answers, answer):
		m.fail(fmt.Errorf("%s has a question; press %s to answer it", s.Name, wordsKey))
	case !slices.Contains(card.Answers, answer):
		m.fail(fmt.Errorf("%s does not take that answer from here; press f to open it, or a to send it keys", s.Name))
	case agrees && !m.allInView():
		m.fail(errUnread(s))
	default:
		m.page, m.answeredAt = nil, m.now()
		return m.start(m.answerJob(s, card.Answer(answer)))
	}
	return nil
}

func (m *model) answerJob(s status.Session, a status.Action) job {
	j := m.do(a, fmt.Sprintf(map[string]string{
		status.Allow: "Allowed the request of %s.", status.AllowSession: "Allowed the request of %s, and its like for this session.",
		status.Deny: "Denied the request of %s.", status.Choose: "Answered %s.",
	}[a.Answer], s.Name))
	j.then = func(error) tea.Cmd { // the next card may look the same, and must be read all the same
		m.sight = sight{}
		return nil
	}
	return j
}

// answerHints offers what the chosen request takes, and a yes only once it may be given.
func (m *model) answerHints() (hints []hint) {
	card := m.card()
	for _, answer := range card.Answers {
		switch number, _ := strconv.Atoi(answer); {
		case answer == status.Deny:
			hints = append(hints, hint{"n", answer})
		case !m.allInView() || !m.steady():
		case answer == status.Allow:
			hints = append(hints, hint{"y", answer})
		case answer == status.AllowSession:
			hints = append(hints, hint{sessionKey, "for the session"})
		case number <= len(card.Options):
			hints = append(hints, hint{answer, text.Clean(card.Options[number-1], 16)})
		default:
			hints = append(hints, hint{answer, ""})
		}
	}
	if card.TakesMessage {
		hints = append(hints, hint{wordsKey, "deny and say why"})
	} else if card.TakesChoices && m.allInView() {
		hints = append(hints, hint{wordsKey, "type the answer"})
	}
	return hints
}
