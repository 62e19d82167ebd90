package panel

import (
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"agentlight/internal/status"
)

// reading is the detail of the chosen session. It lives only in memory.
type reading struct {
	status.Detail
	busy, stale bool
	at          time.Time
}

// staleMsg says that the daemon has learnt something new.
type staleMsg struct{}

// read fetches the chosen session's detail when that may have changed.
func (m *model) read() tea.Cmd {
	r, s := &m.reading, m.agents.chosen
	if m.tab != agentsTab || r.busy || m.agents.index() < 0 {
		return nil
	}
	lively := s.Light == status.Waiting || s.Light == status.Working
	if r.IsOf(s) && !r.stale && (!lively || m.now().Sub(r.at).Abs() < lookEvery) {
		return nil
	}
	r.busy, r.stale, r.at = true, false, m.now()
	return func() tea.Msg { return m.store.Preview(m.ctx, s) }
}

// detail is that of the chosen session as it is now, or zero.
func (m *model) detail() status.Detail {
	if m.agents.index() < 0 || !m.reading.IsOf(m.agents.chosen) {
		return status.Detail{}
	}
	return m.reading.Detail
}

// keysMayMiss reports whether a key could answer another request than the one that d shows.
func keysMayMiss(d status.Detail) bool { return d.Others > 0 && d.Route == "" }

// detailLines wraps the detail's text, and drops none of it.
func (m *model) detailLines() (lines []line) {
	d := m.detail()
	if d.Text == "" {
		return nil
	}
	if keysMayMiss(d) {
		lines = paragraph(m.width, span{text: "It has several requests open, and a key may answer another one; press f to see.", style: m.theme.hue("red")}, span{text: "  "})
	}
	for row := range strings.SplitSeq(ansi.Hardwrap(d.Text, max(m.width-3, 2), true), "\n") {
		lines = append(lines, join(span{text: "  " + row}))
	}
	if !d.Whole && d.Source != status.FromScreen {
		lines = append(lines, join(span{text: "  This is a part of it; press f for the rest.", style: m.theme.dim()}))
	}
	return lines
}

func (m *model) detailRule() line {
	s, d := m.agents.chosen, m.detail()
	what := s.Tool
	if d.Source == status.FromScreen {
		what = "the end of its pane"
	}
	return m.theme.rule(status.Line(s.Name, status.Beside(s.Name, d.Title), what), m.width)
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

// previewLines shows the start of a request, or the end of a pane.
func (m *model) previewLines(room int) []line {
	d, lines := m.detail(), m.detailLines()
	room-- // for the rule
	switch {
	case room < 2 || d.Source == "" && d.Title == "":
		return nil
	case len(lines) <= room:
	case d.Source == status.FromScreen:
		lines = lines[len(lines)-room:]
	default:
		left := span{text: fmt.Sprintf("  … %d more lines; press v to read them", len(lines)-room+1), style: m.theme.accent(), key: "v"}
		lines = append(lines[:room-1], join(left))
	}
	return append([]line{m.detailRule()}, lines...)
}

func (m *model) view(s status.Session) tea.Cmd {
	m.page = &page{session: s.ID, request: true}
	return nil
}

func (m *model) requestPage() []line {
	if m.detail().Source == "" {
		return m.empty("There is nothing to show.", "What is asked comes from a hook, while the tray or the daemon runs, or else from a pane that can be read.")
	}
	return append([]line{m.detailRule()}, m.detailLines()...)
}
