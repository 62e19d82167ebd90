package panel

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentlight/internal/text"
	"agentlight/statusd"
)

// usage is the state of the third tab.
type usage struct {
	statusd.Usage
	readAt time.Time
	top    int
}

func (u usage) any(sampled func(time.Time) bool) bool {
	return slices.ContainsFunc(u.Meters, func(m statusd.Meter) bool { return sampled(m.SampledAt) })
}

func (m *model) loadUsage() tea.Cmd {
	m.usage.readAt = m.now()
	return func() tea.Msg { return m.store.Usage() }
}

// fetchUsage is no job, since a slow provider must not hold up an answer to an agent.
func (m *model) fetchUsage() tea.Cmd {
	return func() tea.Msg { return doneMsg{m.store.FetchUsage(m.ctx)} }
}

func (m *model) usageKey(key string) tea.Cmd {
	if key != "r" {
		return nil
	}
	m.say("Refreshing. A provider is asked at most every 5 minutes.")
	return m.show(usageTab)
}

func (m *model) usageLines() (lines []line) {
	t, u := m.theme, m.usage
	if len(u.Meters)+len(u.Problems) == 0 {
		return m.empty("No usage figures yet.", "Some agents leave theirs after a turn. `agentlight usage providers` shows what else can be read.")
	}
	label, value := 2, 4
	for _, meter := range u.Meters {
		label = min(max(label, widthOf(span{text: meter.Label})), m.width/4)
		if _, gauged := meter.Fill(); gauged && m.width >= narrow {
			value = max(value, widthOf(span{text: meter.Value()}))
		}
	}
	for i, meter := range u.Meters {
		if i == 0 || meter.Agent != u.Meters[i-1].Agent {
			lines = append(lines, line{}, join(span{text: "  " + meter.AgentName, style: t.bold()}))
		}
		lines = append(lines, m.meterLines(meter, label, value)...)
	}
	for _, p := range u.Problems {
		message := p.AgentName + ": " + p.Message
		if left := p.RetryAt.Sub(m.now()); left > 0 {
			message += " (next try in " + text.Span(left) + ")"
		}
		lines = append(append(lines, line{}), paragraph(m.width, span{text: message}, span{text: "  ✕ ", style: t.hue("red")})...)
	}
	return lines[1:]
}

// meterLines draws one meter, with columns of the given widths for its label and value.
func (m *model) meterLines(meter statusd.Meter, label, value int) []line {
	t := m.theme
	style := t.accent()
	switch fill, _ := meter.Fill(); {
	case meter.Stale:
		style = t.dim()
	case fill >= 0.9:
		style = t.hue("red")
	case fill >= 0.75:
		style = t.hue("yellow")
	}
	lead := span{text: "    " + fit(meter.Label, label) + "  "}
	gauge := m.width - widthOf(lead) - value - 2
	if m.width < narrow && len(meter.Value()) > value {
		gauge = 0
	} else if m.width >= wide {
		gauge = min(gauge-len("   resets in 23h59m · 23h59m ago, stale"), 50)
	}
	row := []span{lead, {text: meter.Value(), style: t.bold()}}
	if used, rest := meter.Gauge(gauge); used+rest != "" {
		// Whole blocks on neighbouring rows would run together.
		row = []span{lead, {text: strings.ReplaceAll(used, "█", "━"), style: style}, {text: strings.ReplaceAll(rest, "░", "─"), style: t.faint()},
			{text: " " + fitRight(meter.Value(), 4), style: t.bold()}}
	}
	when := span{text: strings.TrimPrefix(meter.Resets(m.now())+" · "+meter.Age(m.now()), " · "), style: t.dim()}
	if m.width < wide {
		return []line{join(row...), join(span{text: gap(min(widthOf(lead), m.width-widthOf(when)))}, when)}
	}
	return []line{join(append(row, span{text: gap(widthOf(lead)+gauge+value+1-widthOf(row...)) + "   "}, when)...)}
}
