package panel

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"agentlight/internal/status"
)

// drawnCard keeps a card's lines from one frame to the next, since a diff can have thousands.
type drawnCard struct {
	text, grants string
	width        int
	theme        theme
	lines        []line
}

// cardLines are those that must have been in view before a yes.
func (m *model) cardLines() []line {
	card, d := m.card(), &m.drawn
	if grants := card.GrantsInWords(); d.text != card.Text || d.grants != grants || d.width != m.width || d.theme != m.theme {
		*d = drawnCard{card.Text, grants, m.width, m.theme, m.drawCard(card)}
	}
	return slices.Clip(d.lines)
}

func (m *model) drawCard(card status.Card) (lines []line) {
	t := m.theme
	for _, fact := range card.Facts {
		lines = append(lines, m.wrap("▲ ", "  ", true, span{text: fact.String(), style: t.hue("yellow")})...)
	}
	for _, l := range card.Lines {
		style, fixed := m.styleOf(l.Kind)
		var spans []span
		for _, s := range l.Spans {
			own := style
			if s.Code {
				own = t.accent()
			}
			spans = append(spans, span{text: s.Text, style: own.Bold(s.Bold || style.GetBold()).Italic(s.Italic)})
		}
		// The mark tells a wrapped line from a new one, which in a command is another command.
		prefix := l.Prefix()
		goesOn := gap(ansi.StringWidth(prefix))
		if fixed && card.Form != status.FormScreen {
			goesOn += "↪ "
		}
		drawn := m.wrap(prefix, goesOn, !fixed, spans...)
		drawn[0].spans[1].style = style
		lines = append(lines, drawn...)
	}
	if grants := card.GrantsInWords(); grants != "" {
		lines = append(lines, m.wrap(sessionKey+" ", "  ", true, span{text: "also allows, for this session: " + grants, style: t.dim()})...)
	}
	return lines
}

func (m *model) styleOf(kind status.LineKind) (style lipgloss.Style, fixed bool) {
	switch t := m.theme; kind {
	case status.LineHeading:
		return t.bold(), false
	case status.LineNote, status.LineQuote, status.LineRule:
		return t.dim(), false
	case status.LineFile:
		return t.bold(), true
	case status.LineHunk:
		return t.dim(), true
	case status.LineAdded:
		return t.hue("green"), true
	case status.LineRemoved:
		return t.hue("red"), true
	default:
		return style, kind != status.LineText
	}
}

// wrap sets spans on as many lines as they need, and drops none of them. prefix starts the first line, and goesOn each other.
func (m *model) wrap(prefix, goesOn string, atWords bool, spans ...span) (lines []line) {
	room := 0
	begin := func(lead string) {
		lines = append(lines, join(span{text: "  "}, span{text: lead, style: m.theme.dim()}))
		room = m.width - 3 - ansi.StringWidth(lead)
	}
	begin(prefix)
	for _, s := range spans {
		var run strings.Builder
		end := func() {
			last := &lines[len(lines)-1]
			last.spans = append(last.spans, span{text: run.String(), style: s.style})
			run.Reset()
		}
		for word := range strings.SplitAfterSeq(strings.ReplaceAll(s.text, "\t", "    "), " ") {
			if needs := ansi.StringWidth(strings.TrimSuffix(word, " ")); atWords && needs > room && needs <= m.width/2 {
				end()
				begin(goesOn)
			}
			for _, r := range word {
				width := ansi.StringWidth(string(r))
				if width > room && (r != ' ' || !atWords) {
					end()
					begin(goesOn)
				}
				run.WriteRune(r)
				room -= width
			}
		}
		end()
	}
	return lines
}
