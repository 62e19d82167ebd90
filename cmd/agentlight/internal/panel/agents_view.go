package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"agentlight/internal/status"
	"agentlight/internal/text"
)

// cells are the texts of one row.
type cells struct {
	session                          status.Session
	branch, location, detail, snooze string
	task, gauge                      string
	live                             bool // detail is a line of the request, or of the agent's screen
}

func (m *model) cells(s status.Session) cells {
	preview := m.agents.previews[s.ID]
	c := cells{session: s, branch: s.BranchLabel(), location: cmp.Or(s.Host, preview.location), detail: s.Why}
	c.task = status.Beside(s.Name, preview.title)
	if s.ContextPercent != nil {
		c.gauge = gaugeOf(*s.ContextPercent)
	}
	switch {
	case s.State == status.Limited && s.ResetsAt.After(m.now()):
		c.detail = "resets in " + text.Span(s.ResetsAt.Sub(m.now()))
	case preview.line != "" && preview.of == momentOf(s):
		c.detail, c.live = strings.Join(strings.Fields(preview.line), " "), true
	}
	c.detail = status.Line(s.Tool, string(s.Cause), c.detail)
	if left := s.SnoozedUntil.Sub(m.now()); left > 0 {
		c.snooze = "snoozed " + text.Span(left) + " · "
	}
	return c
}

// gaugeOf shows how full a context window is: "▃ 31%".
func gaugeOf(percent int) string {
	levels := []rune("▁▂▃▄▅▆▇█")
	return fmt.Sprintf("%c%3d%%", levels[min(max(percent, 0), 99)*len(levels)/100], percent)
}

func (m *model) agentLines(height int) []line {
	a := &m.agents
	summary := m.rollUps()
	if summary != nil {
		summary = append([]line{{}}, summary...)
	}
	if len(a.Sessions) == 0 {
		return append(fill(m.empty("No agent is running.", "Start one and it shows up here. `agentlight install` connects your agents, "+
			"and `agentlight demo` shows some made-up ones."), height-len(summary)), summary...)
	}
	each, head := 2, []line(nil)
	if m.width >= wide {
		each, head = 1, []line{{}}
	}
	preview, _ := m.preview()
	height -= len(preview)
	// The list comes first: the roll-ups take only what three rows leave.
	if height-len(summary) < len(head)+each*min(len(a.Sessions), 3) {
		summary = nil
	}
	height -= len(summary)
	shown := max((height-len(head))/each, 1)
	if shown < len(a.Sessions) {
		shown = max((height-len(head)-1)/each, 1)
	}
	from, to := follow(&a.top, a.index(), len(a.Sessions), shown)
	var rows []cells
	for _, s := range a.Sessions[from:to] {
		rows = append(rows, m.cells(s))
	}
	lines := m.table(rows)
	if to-from < len(a.Sessions) {
		lines = append(lines, join(span{text: fmt.Sprintf("    %d–%d of %d", from+1, to, len(a.Sessions)), style: m.theme.dim()}))
	}
	return slices.Concat(fill(lines, height), summary, preview)
}

func (m *model) table(rows []cells) (lines []line) {
	t := m.theme
	name, task, branch, agent, gauge, place := 7, 0, 0, 5, 0, 5
	// optional widens a column that is there, with its gap, only if a row needs it.
	optional := func(width *int, head, cell string, most int) {
		if cell != "" {
			*width = min(max(*width, widthOf(span{text: cell})+2, len(head)+2), most)
		}
	}
	for _, c := range rows {
		name = min(max(name, widthOf(span{text: c.session.Name})), m.width/6)
		optional(&task, "TASK", c.task, m.width/5)
		optional(&branch, "BRANCH", c.branch, m.width/7)
		optional(&gauge, "FULL", c.gauge, m.width)
		agent = min(max(agent, widthOf(span{text: c.session.AgentName})), 15)
		place = min(max(place, widthOf(span{text: c.location})), m.width/6)
	}
	if m.width >= wide {
		lines = []line{join(span{style: t.dim(),
			text: "    STATE         FOR  " + fit("NAME", name+2) + column("TASK", task) + column("BRANCH", branch) +
				fit("AGENT", agent+2) + column("FULL", gauge) + fit("WHERE", place+2) + "EVIDENCE"})}
	}
	for _, c := range rows {
		s := c.session
		selected, lamp, age := s.ID == m.agents.chosen.ID, t.lamp(s.Light), text.Span(m.now().Sub(s.Since))
		lead := []span{t.mark(selected), {text: " "}, {text: s.State.Glyph(), style: lamp}, {text: " "}}
		detail := []span{{text: c.snooze, style: t.accent()}, {text: c.detail, style: t.dim()}}
		if c.live {
			detail[1] = span{text: c.detail}
		}
		title := t.bold()
		if s.Light == status.Off {
			title = t.dim()
		}
		var drawn []line
		if m.width >= wide {
			drawn = []line{join(slices.Concat(lead, []span{
				{text: s.StateWord(), style: lamp}, {text: fitRight(age, 17-len(s.StateWord())) + "  "}, {text: fit(s.Name, name) + "  ", style: title},
				{text: column(c.task, task)}, {text: column(c.branch, branch), style: t.dim()},
				{text: fit(s.AgentName, agent) + "  "}, {text: column(c.gauge, gauge) + fit(c.location, place) + "  ", style: t.dim()},
			}, detail)...)}
		} else {
			who := append(lead, span{text: s.Name, style: title})
			if c.task != "" {
				who = append(who, cut([]span{{text: "  " + c.task}}, m.width/3)...)
			}
			who = append(who, span{text: "  " + status.Line(c.branch, s.AgentName, c.gauge), style: t.dim()})
			var where []span
			if c.location != "" && m.width >= narrow {
				where = cut([]span{{text: c.location, style: t.dim()}}, m.width/3)
			}
			drawn = []line{
				spread(m.width, who, span{text: s.StateWord(), style: lamp}, span{text: " " + fitRight(age, 3)}),
				spread(m.width, append([]span{t.mark(selected), {text: "   "}}, detail...), where...),
			}
		}
		for _, l := range drawn {
			l.row, l.selected = s.ID, selected
			lines = append(lines, l)
		}
	}
	return lines
}

// column fits text into a width that includes the gap after it. A width of 0 leaves it out.
func column(text string, width int) string {
	if width < 2 {
		return ""
	}
	return fit(text, width-2) + "  "
}

// group is a project or a host with its sessions' counts.
type group struct {
	name   string
	counts status.Counts
}

// groupBy keeps the order of the list, so the most urgent group comes first.
func groupBy(sessions []status.Session, name func(status.Session) string) (groups []group) {
	index := map[string]int{}
	for _, s := range sessions {
		i, known := index[name(s)]
		if !known {
			i, index[name(s)], groups = len(groups), len(groups), append(groups, group{name: name(s)})
		}
		groups[i].counts.Add(s, 1)
	}
	return groups
}

// rollUps sums the sessions up by project and by host, and names lost hosts.
func (m *model) rollUps() (lines []line) {
	a, t := &m.agents, m.theme
	if len(a.Sessions) > 1 {
		lines = m.flow("Projects", groupBy(a.Sessions, func(s status.Session) string { return s.Project }))
	}
	if len(a.Hosts) == 0 {
		return lines
	}
	hosts := groupBy(a.Sessions, func(s status.Session) string { return cmp.Or(s.Host, "this machine") })
	var lost []line
	for _, h := range a.Hosts {
		if h.Problem != "" {
			lost = append(lost, join(span{text: " ✕ " + h.Name + " lost " + text.Span(m.now().Sub(h.Since)) + " ago", style: t.hue("red")},
				span{text: ": " + h.Problem, style: t.dim()}))
		} else if !slices.ContainsFunc(hosts, func(g group) bool { return g.name == h.Name }) {
			hosts = append(hosts, group{name: h.Name})
		}
	}
	return slices.Concat(lines, m.flow("Hosts", hosts), lost)
}

// flow sets groups side by side on at most two lines.
func (m *model) flow(title string, groups []group) (lines []line) {
	const more = len("  +99 more")
	between := span{text: "   "}
	for i, g := range groups {
		item := append(cut([]span{{text: g.name}}, 20), span{text: " "})
		item = append(item, m.tally(g.counts, false)...)
		if g.counts.Total() == 0 {
			item = append(item, span{text: "none", style: m.theme.dim()})
		}
		switch last := len(lines) - 1; {
		case last >= 0 && widthOf(lines[last].spans...)+widthOf(between)+widthOf(item...)+last*more < m.width:
			lines[last].spans = append(append(lines[last].spans, between), item...)
		case last < 1:
			lines, title = append(lines, join(append([]span{{text: " " + fit(title, 10), style: m.theme.dim()}}, item...)...)), ""
		default:
			lines[last].spans = append(lines[last].spans, span{text: fmt.Sprintf("  +%d more", len(groups)-i), style: m.theme.dim()})
			return lines
		}
	}
	return lines
}
