package panel

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// sight is how much of a request the user has had on the screen.
type sight struct {
	of    shown
	since time.Time
	lines int // from the first, with none skipped
}

// shown tells one request on the screen from another.
type shown struct {
	session, episode, text string
	route                  status.Route
	width                  int
}

// followReading notes what of the chosen request is on the screen now.
func (m *model) followReading() {
	d := m.detail()
	if !m.settings.Answers.Enabled || m.tab != agentsTab || m.page != nil && !m.page.request {
		m.sight = sight{}
		return
	}
	if now := (shown{d.Session, d.Episode, d.Text, d.Route, m.width}); now != m.sight.of {
		m.sight = sight{of: now, since: m.now()}
	}
	all := len(m.detailLines())
	if m.page == nil {
		if len(m.previewLines(m.previewRoom())) == all+1 && m.previewRoom() > all {
			m.sight.lines = all
		}
		return
	}
	// The page's first line is its rule.
	page := scroll(m.requestPage(), &m.page.top, m.bodyHeight())
	if m.page.top-1 <= m.sight.lines {
		m.sight.lines = max(m.sight.lines, m.page.top+len(page)-1)
	}
}

// wholeInView is false also for text that is only the start of a request.
func (m *model) wholeInView() bool { return m.detail().Whole && m.sight.lines >= len(m.detailLines()) }

// answerFor returns the answer that a key gives to the chosen request, or "".
// Digits count only on the request's page: elsewhere they change the tab.
func (m *model) answerFor(key string) string {
	answer := map[string]string{"y": status.Allow, "n": status.Deny}[key]
	if _, err := strconv.Atoi(key); err == nil && m.page != nil {
		answer = key
	}
	if !slices.Contains(m.detail().Answers, answer) {
		return ""
	}
	return answer
}

// answerRequest handles a key for a waiting session while answers are on. If
// handled is false, the key may go to the pane as it does while they are off.
func (m *model) answerRequest(s status.Session, key string) (cmd tea.Cmd, handled bool) {
	d, answer := m.detail(), m.answerFor(key)
	agrees := key != "n" && key != "esc"
	switch {
	case !m.settings.Answers.Enabled:
		return nil, false
	case !d.IsOf(s) || m.now().Sub(m.sight.since) < readFor:
		m.sight.since = m.now() // a held key never gets through
		m.fail(fmt.Errorf("%s has a new request; read it and press the key again", s.Name))
	case agrees && keysMayMiss(d):
		m.fail(fmt.Errorf("%s has several requests open, and a key may answer another one; press f to open it", s.Name))
	case agrees && d.Source != "" && d.Source != status.FromScreen && !m.wholeInView():
		m.fail(fmt.Errorf("not all that %s asks is in view; press v and scroll through it, or f to open it", s.Name))
	case answer == "" && d.Route != "" && len(d.Options) > 0 && (key == "y" || key == "n"):
		m.fail(fmt.Errorf("%s has a question; press v and then an option's number", s.Name))
	case answer == "" && s.Kind == status.Permission && (key == "y" || key == "enter") && !m.wholeInView():
		m.fail(fmt.Errorf("what %s asks is not known in full; press f to open it, or a to send it keys", s.Name))
	case answer == "":
		return nil, false
	default:
		m.page, m.sight.since = nil, m.now()
		m.agents.replied = reply{s.ID, s.Episode, key, m.now()}
		return m.start(job{
			do:   func(ctx context.Context) error { return m.store.Answer(ctx, s, answer) },
			done: fmt.Sprintf("Sent %s to %s.", answer, s.Name),
		}), true
	}
	return nil, true
}

// answerHints offers what the chosen request takes, and a yes only once all of it has been in view.
func (m *model) answerHints() (hints []hint) {
	d := m.detail()
	for _, answer := range d.Answers {
		switch number, _ := strconv.Atoi(answer); {
		case answer == status.Deny:
			hints = append(hints, hint{"n", answer})
		case !m.wholeInView():
		case answer == status.Allow:
			hints = append(hints, hint{"y", answer})
		case number > 0 && number <= len(d.Options):
			hints = append(hints, hint{answer, text.Clean(d.Options[number-1], 16)})
		}
	}
	return hints
}
