package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentlight/internal/status"
)

// reading is the card of the chosen session. It lives only in memory.
type reading struct {
	cardMsg
	busy, stale bool
	at          time.Time
}

// cardMsg is the reply to one query.
type cardMsg struct {
	query status.CardQuery
	card  status.Card
	err   error
}

// query asks for what the panel should show of the chosen session now.
func (m *model) query() status.CardQuery {
	if m.agents.answering {
		return m.agents.chosen.Query(status.PaneOnly)
	}
	return m.agents.chosen.Query(status.AskedOrPane)
}

// read fetches the chosen session's card when that may have changed.
func (m *model) read() tea.Cmd {
	r, query := &m.reading, m.query()
	if m.tab != agentsTab || r.busy || m.agents.index() < 0 {
		return nil
	}
	if every, changes := m.cardLife(); r.query == query && !r.stale && (!changes || m.now().Sub(r.at).Abs() < every) {
		return nil
	}
	r.busy, r.stale, r.at = true, false, m.now()
	return func() tea.Msg {
		card, err := m.store.Card(m.ctx, query)
		return cardMsg{query, card, err}
	}
}

// cardLife says how soon the chosen card can change with no event, as a pane does.
func (m *model) cardLife() (_ time.Duration, changes bool) {
	switch light := m.agents.chosen.Light; {
	case m.agents.answering:
		return typingTick / 2, true
	case light == status.Waiting:
		return fastTick / 2, true
	default:
		return lookEvery, light == status.Working
	}
}

func (m *model) readAgain() { m.reading.stale, m.agents.lookedAt = true, time.Time{} }

func (m *model) takeCard(msg cardMsg) {
	m.reading.cardMsg, m.reading.busy = msg, false
	if a := &m.agents; a.answering && msg.query == m.query() && msg.card.Source == "" {
		a.answering, a.typingUntil = false, m.now().Add(typingPause)
		why := cmp.Or(msg.card.NoRoute, "it runs on "+a.chosen.Host)
		if msg.err != nil {
			why = msg.err.Error()
		}
		m.fail(fmt.Errorf("keys go only to a pane in view, and that of %s cannot be shown: %s", a.chosen.Name, why))
	}
}

// card is that of the chosen session as it is now, or zero. A pane that is
// typed into stays in view while its row moves from one episode to the next.
func (m *model) card() status.Card {
	r, wanted := m.reading, m.query()
	// The Service resolves the row for itself, and may name its request otherwise. It also judges the answer.
	current := r.card.IsOf(m.agents.chosen) || r.query == wanted || m.agents.answering && r.query.Session == wanted.Session
	if m.agents.index() < 0 || r.query.Scope != wanted.Scope || !current {
		return status.Card{}
	}
	return r.card
}

// wrapped indents text and breaks its lines, and drops none of it.
func (m *model) wrapped(text string) (lines []line) {
	if text == "" {
		return nil
	}
	for row := range strings.SplitSeq(ansi.Hardwrap(text, max(m.width-3, 2), true), "\n") {
		lines = append(lines, join(span{text: "  " + row}))
	}
	return lines
}

// belowCard holds the dialog that a key would go to, and what the card cannot show or do.
func (m *model) belowCard() (lines []line) {
	card := m.card()
	note := func(text string) {
		lines = append(lines, paragraph(m.width, span{text: text, style: m.theme.dim()}, span{text: "  "})...)
	}
	if card.Dialog != "" {
		lines = append([]line{m.theme.rule("its dialog", m.width)}, m.wrapped(card.Dialog)...)
	}
	switch {
	case m.reading.err != nil && m.reading.query == m.query():
		note(strings.ReplaceAll(m.reading.err.Error(), "\n", ". "))
	case card.NoRoute != "" && m.agents.chosen.Light == status.Waiting:
		note("No answer from here: " + card.NoRoute + ".")
	case !card.Whole && (card.Route != "" || card.Source != "" && card.Source != status.FromScreen):
		note("This is a part of it; press f for the rest.")
	}
	return lines
}

func (m *model) cardRule() line {
	s, card := m.agents.chosen, m.card()
	what := card.Tool
	if card.Source == status.FromScreen && card.Route != "" {
		what = "its dialog"
	} else if card.Source == status.FromScreen {
		what = "the end of its pane"
	} else if card.Form == status.FormReply {
		what = "its last message"
	}
	var others string
	if card.Others > 0 {
		others = fmt.Sprintf("%d more open", card.Others)
	}
	return m.theme.rule(status.Line(s.Name, status.Beside(s.Name, card.Title), what, others), m.width)
}

// previewRoom is the height that the preview may take: what the rows leave, and at least half.
func (m *model) previewRoom() int {
	const aroundRows = 5 // the columns' names and the roll-ups
	height, rows := m.bodyHeight(), len(m.agents.Sessions)
	if m.width < wide {
		rows *= 2
	}
	return max(height-rows-aroundRows, height/2)
}

// preview shows the start of a request, or the end of a pane, and reports whether all of the card fits.
// The end of the dialog, where its choices are, always keeps some room.
func (m *model) preview() (_ []line, whole bool) {
	card, lines, below := m.card(), m.cardLines(), m.belowCard()
	room := m.previewRoom() - 1 // for the rule
	if room < 2 || len(lines)+len(below) == 0 && card.Title == "" {
		return nil, false
	}
	if kept := max(room-len(lines), room/3); len(below) > kept {
		below = below[len(below)-kept:]
	}
	room -= len(below)
	whole = len(lines) <= room
	more := join(span{text: fmt.Sprintf("  … %d more lines; press Enter to read them", len(lines)-room+1), style: m.theme.accent(), key: "v"})
	switch {
	case whole:
	case card.Source != status.FromScreen:
		lines = append(slices.Clip(lines[:room-1]), more)
	case card.Route != "":
		lines = append([]line{more}, lines[len(lines)-room+1:]...)
	default:
		lines = lines[len(lines)-room:]
	}
	return slices.Concat([]line{m.cardRule()}, lines, below), whole
}

func (m *model) view(s status.Session) tea.Cmd {
	m.page = &page{session: s.ID, request: true}
	return nil
}

func (m *model) requestPage() []line {
	if m.card().Source == "" {
		return append(m.empty("There is nothing to show.",
			"What is asked comes from a hook, while the tray or the daemon runs, or else from a pane that can be read."), m.belowCard()...)
	}
	return slices.Concat([]line{m.cardRule()}, m.cardLines(), m.belowCard())
}

// paneLines shows as much of the pane's end as fits, while keys go to it.
func (m *model) paneLines(height int) []line {
	lines := m.cardLines()
	return lines[max(len(lines)-height, 0):]
}
