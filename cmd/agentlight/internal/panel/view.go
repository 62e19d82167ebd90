package panel

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

const (
	wide   = 100 // from this width a row takes one line instead of two
	narrow = 48  // below it, the lesser columns give way
)

func (m *model) View() tea.View {
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion, WindowTitle: "agentlight"}
	if waiting := m.agents.Counts.Waiting; waiting > 0 {
		view.WindowTitle = fmt.Sprintf("agentlight (%d waiting)", waiting)
	}
	var rows []string
	for y, l := range m.layout() {
		rows = append(rows, l.render(m.theme, m.width))
		if l.cursor > 0 {
			view.Cursor = tea.NewCursor(l.cursor, y)
		}
	}
	view.Content = strings.Join(rows, "\n")
	return view
}

// layout returns the whole screen, for drawing and for finding what a click hit.
func (m *model) layout() []line {
	head := []line{m.header(), m.theme.rule("", m.width)}
	foot := m.footer()
	height := m.bodyHeight()
	var body []line
	switch {
	case height <= 0:
	case m.agents.answering:
		body = m.paneLines(height)
	case m.page != nil:
		body = scroll(m.pageLines(), &m.page.top, height)
	case m.tab == agentsTab:
		body = m.agentLines(height)
	case m.tab == inboxTab:
		body = m.inboxLines(height)
	default:
		body = scroll(m.usageLines(), &m.usage.top, height)
	}
	return fill(append(append(head, fill(body, height)...), foot...), m.height)
}

// bodyHeight is what the header, its rule and the footer leave.
func (m *model) bodyHeight() int { return m.height - 2 - len(m.footer()) }

func (m *model) header() line {
	t := m.theme
	var tabs []span
	for i, title := range []string{"Agents", "Inbox", "Usage"} {
		if i == inboxTab && m.inbox.Unread > 0 {
			title += " " + strconv.Itoa(m.inbox.Unread)
		}
		style := t.dim()
		if i == m.tab {
			style = t.accent().Bold(true).Reverse(true)
		}
		tabs = append(tabs, span{text: " "}, span{text: " " + title + " ", style: style, tab: &i})
	}
	var muted []span
	if left := m.agents.MutedUntil.Sub(m.now()); left > 0 {
		muted = []span{{text: "  muted " + text.Span(left), style: t.dim()}}
	}
	for _, right := range [][]span{append(m.tally(m.agents.Counts, true), muted...), append(m.tally(m.agents.Counts, false), muted...)} {
		if widthOf(tabs...)+widthOf(right...)+2 <= m.width {
			return spread(m.width, tabs, right...)
		}
	}
	return spread(m.width, tabs, m.tally(status.Counts{Waiting: m.agents.Counts.Waiting}, false)...)
}

// tally writes counts as "! 2 waiting  ● 1 working", or without the words.
func (m *model) tally(c status.Counts, words bool) (spans []span) {
	for _, part := range []struct {
		count int
		state status.State
		word  string
	}{
		{c.Waiting, status.AwaitingInput, "waiting"}, {c.Limited, status.Limited, "limited"}, {c.Error, status.Error, "failed"},
		{c.Working, status.Thinking, "working"}, {c.Done, status.Done, "done"}, {c.Idle, status.Idle, "idle"},
	} {
		if part.count == 0 {
			continue
		}
		label, between := part.state.Glyph()+" "+strconv.Itoa(part.count), " "
		if words {
			label, between = label+" "+part.word, "  "
		}
		if spans != nil {
			spans = append(spans, span{text: between})
		}
		spans = append(spans, span{text: label, style: m.theme.lamp(part.state.Light())})
	}
	return spans
}

func (m *model) footer() (lines []line) {
	t := m.theme
	switch {
	case m.box != nil:
		lines = m.box.draw(t, m.width, m.height-8)
	case m.agents.answering:
		lines = []line{t.rule("Keys go to "+m.agents.chosen.Name, m.width)}
	default:
		lines = []line{t.rule("", m.width)}
	}
	// The status line is always there, so that a notice moves no row under the mouse.
	notice := []line{{}}
	if n := m.notice; n.failed && (n.until.After(m.now()) || m.box != nil && m.box.refused) {
		notice = paragraph(m.width, span{text: n.text, style: t.hue("red")}, span{text: " ✕ ", style: t.hue("red")})
	} else if n.until.After(m.now()) {
		notice = paragraph(m.width, span{text: n.text, style: t.accent()}, span{text: " "})
	}
	return append(append(lines, notice[:min(len(notice), 4)]...), m.hintLine())
}

// hint is a key with what it does. A click on it presses the key.
type hint struct{ key, does string }

// hints lists the keys that matter now, most useful first. The last is always shown.
func (m *model) hints() []hint {
	more := hint{"?", "help"}
	switch {
	case m.box != nil && m.box.multiline:
		return []hint{{"enter", m.box.verb}, {"ctrl+j", "new line"}, {"esc", "cancel"}}
	case m.box != nil:
		return []hint{{"enter", m.box.verb}, {"esc", "cancel"}}
	case m.agents.answering:
		return []hint{{"enter", ""}, {"esc", ""}, {"up", ""}, {"down", ""}, {"ctrl+c", ""}, {leaveKey, "back"}}
	case m.page != nil && m.page.request:
		return append(m.answerHints(), hint{"down", "scroll"}, hint{"q", "back"})
	case m.page != nil:
		return []hint{{"down", "scroll"}, {"q", "back"}}
	case m.tab == inboxTab:
		return []hint{{"f", "focus"}, {"m", "read"}, {"M", "all read"}, {"c", "clear read"}, {"tab", "next tab"}, {"q", "quit"}, more}
	case m.tab == usageTab:
		return []hint{{"r", "refresh"}, {"tab", "next tab"}, {"q", "quit"}, more}
	case m.agents.index() < 0:
		return []hint{{"down", "select"}, {"tab", "next tab"}, {"q", "quit"}, more}
	}
	first := []hint{{"f", "focus"}, {"p", "prompt"}, {"a", "keys"}}
	if m.agents.chosen.Light == status.Waiting {
		first = append(m.answerHints(), hint{"enter", "view"}, hint{"f", "focus"}, hint{"a", "keys"})
	}
	if m.agents.chosen.Host != "" { // no key goes to another machine
		first[len(first)-1] = hint{"m", "seen"}
	}
	return append(first, hint{"w", "next waiting"}, hint{"e", "explain"}, hint{"r", "rename"}, hint{"s", "snooze"}, hint{"q", "quit"}, more)
}

func (m *model) hintLine() line {
	draw := func(h hint) []span {
		name := h.key
		if shown, ok := keyNames[name]; ok {
			name = shown
		}
		return []span{
			{text: " "}, {text: strings.NewReplacer("ctrl+j", "Ctrl+J", leaveKey, "Ctrl+]").Replace(name), style: m.theme.accent().Bold(true), key: h.key},
			{text: strings.TrimRight(" "+h.does, " "), style: m.theme.dim(), key: h.key}, {text: " "},
		}
	}
	hints := m.hints()
	last := draw(hints[len(hints)-1])
	var spans []span
	for _, h := range hints[:len(hints)-1] {
		if widthOf(spans...)+widthOf(draw(h)...)+widthOf(last...) > m.width {
			break
		}
		spans = append(spans, draw(h)...)
	}
	return join(append(spans, last...)...)
}

// empty is what a tab shows when it has nothing.
func (m *model) empty(title, advice string) []line {
	lines := []line{{}, join(span{text: "  " + title, style: m.theme.bold()})}
	return append(lines, paragraph(m.width, span{text: advice, style: m.theme.dim()}, span{text: "  "})...)
}
