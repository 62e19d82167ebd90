package panel

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/paths"
	"agentlight/internal/status"
	"agentlight/internal/text"
	"agentlight/statusd"
)

// page explains a session or shows its request, or without one lists the keys.
type page struct {
	session string
	request bool
	history []statusd.Decision
	top     int
}

type historyMsg struct {
	session   string
	decisions []statusd.Decision
}

func (m *model) explain(s status.Session) tea.Cmd {
	m.page = &page{session: s.ID}
	return func() tea.Msg {
		const shown = 20
		own := slices.DeleteFunc(m.store.Decisions(), func(d statusd.Decision) bool { return d.Session != s.ID })
		return historyMsg{s.ID, own[max(len(own)-shown, 0):]}
	}
}

func (m *model) pageLines() (lines []line) {
	if m.page.session == "" {
		return m.helpLines()
	}
	t, s := m.theme, m.agents.chosen
	if m.agents.index() < 0 {
		return m.empty(s.Name+" has gone.", "")
	}
	if m.page.request {
		return m.requestPage()
	}
	lines = []line{join(span{text: "  "}, span{text: s.State.Glyph() + " " + s.StateWord(), style: t.lamp(s.Light)},
		span{text: " for " + text.Span(m.now().Sub(s.Since)) + "  "}, span{text: s.Name, style: t.bold()}), {}}
	c := m.cells(s)
	var pid, screen string
	if s.PID != 0 {
		pid = strconv.Itoa(s.PID)
	}
	if c.live {
		screen = m.agents.previews[s.ID].line
	}
	for _, fact := range [][2]string{
		{"Why", s.Why}, {"Source", string(s.Source)}, {"Rule", s.Rule}, {"Tool", s.Tool}, {"On screen", screen},
		{"Agent", s.AgentName}, {"Session", s.ID}, {"Folder", paths.Short(s.Cwd)}, {"Where", cmp.Or(c.location, "unknown")}, {"Process", pid},
	} {
		if fact[1] != "" {
			lines = append(lines, paragraph(m.width, span{text: fact[1]}, span{text: "  " + fit(fact[0], 11), style: t.dim()})...)
		}
	}
	if len(m.page.history) > 0 {
		lines = append(lines, line{}, t.rule("Latest decisions", m.width))
	}
	for _, d := range slices.Backward(m.page.history) {
		lines = append(lines, paragraph(m.width, span{text: d.Topic + " " + d.Outcome + ": " + d.Why},
			span{text: "  " + fit(d.Time.Local().Format(time.TimeOnly), 11), style: t.dim()})...)
	}
	return lines
}

func (m *model) helpLines() (lines []line) {
	for _, entry := range [][2]string{
		{"", "Answer the selected agent"},
		{"y n", "allow once, or deny, where the request is one of yes or no"},
		{"1 … 9", "pick that option of a question"},
		{sessionKey, "allow, and grant what the card says for the rest of the session"},
		{wordsKey, "type: a reason to deny, or the answers to its questions"},
		{"Enter, v", "view the request in full; a yes needs every line to have been in view"},
		{"x", "send Ctrl+C"},
		{"a", "show its pane and send it every key, until Ctrl+]"},
		{"p", "write a prompt, or reply to its last message"},
		{"", "Agents"},
		{"f, double click", "focus its pane"},
		{"w", "select the next one that waits"},
		{"e", "explain its state"},
		{"r s m d", "rename, snooze, mark as seen, dismiss"},
		{"", "Inbox"},
		{"f, Enter", "focus the event's pane"},
		{"m M c", "mark read, mark all read, clear read"},
		{"", "Everywhere"},
		{"↑ ↓, k j, wheel", "move"},
		{"Tab ← →", "change tab"},
		{"q, Ctrl+C", "quit"},
	} {
		if entry[0] == "" {
			lines = append(lines, join(span{text: " " + entry[1], style: m.theme.bold()}))
		} else {
			lines = append(lines, paragraph(m.width, span{text: entry[1]}, span{text: "   " + fit(entry[0], 17), style: m.theme.accent()})...)
		}
	}
	return lines
}
