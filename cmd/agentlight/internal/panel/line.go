package panel

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"agentlight/internal/text"
)

// span is plain text in one style. Styles are the only source of escape
// sequences: render cleans all text, whoever wrote it.
type span struct {
	text  string
	style lipgloss.Style
	key   string // a click presses this key
	tab   *int   // a click shows this tab
}

// line is one row of the screen.
type line struct {
	spans    []span
	row      string // a click selects the row with this id
	selected bool
	cursor   int // the column of the text cursor, if not 0
}

func join(spans ...span) line { return line{spans: spans} }

// clean is text.Clean, except that it keeps the spaces at both ends.
func clean(s string) string {
	return strings.TrimSuffix(text.Clean("|"+s+"|", 4096)[1:], "|")
}

func widthOf(spans ...span) (width int) {
	for _, s := range spans {
		width += ansi.StringWidth(clean(s.text))
	}
	return width
}

// fit cuts or pads text to exactly width columns.
func fit(s string, width int) string {
	s = ansi.Truncate(clean(s), max(width, 0), "…")
	return s + gap(width-ansi.StringWidth(s))
}

func fitRight(s string, width int) string { return gap(width-ansi.StringWidth(s)) + s }

func gap(width int) string { return strings.Repeat(" ", max(width, 0)) }

// cut shortens spans to at most width columns.
func cut(spans []span, width int) (kept []span) {
	for _, s := range spans {
		if width <= 0 {
			break
		}
		s.text = ansi.Truncate(clean(s.text), width, "…")
		kept, width = append(kept, s), width-ansi.StringWidth(s.text)
	}
	return kept
}

// spread puts right at the right edge, and cuts left to make room for it.
func spread(width int, left []span, right ...span) line {
	left = cut(left, width-widthOf(right...)-2)
	left = append(left, span{text: gap(width - widthOf(left...) - widthOf(right...) - 1)})
	return join(append(left, right...)...)
}

// paragraph wraps text, with the given spans before its first line and as much space before the others.
func paragraph(width int, s span, lead ...span) (lines []line) {
	indent := widthOf(lead...)
	for row := range strings.SplitSeq(ansi.Wrap(clean(s.text), max(width-indent-1, 8), ""), "\n") {
		lines = append(lines, join(append(lead, span{text: row, style: s.style})...))
		lead = []span{{text: gap(indent)}}
	}
	return lines
}

// at returns the span in a column.
func (l line) at(x int) span {
	for _, s := range l.spans {
		x -= widthOf(s)
		if x < 0 {
			return s
		}
	}
	return span{}
}

func (l line) render(t theme, width int) string {
	spans := cut(l.spans, width)
	if l.selected {
		spans = append(spans, span{text: gap(width - widthOf(spans...))})
	}
	var out strings.Builder
	for _, s := range spans {
		if l.selected {
			s.style = t.highlight(s.style)
		}
		out.WriteString(s.style.Render(s.text))
	}
	return out.String()
}

// scroll returns the part of lines that fits, and keeps *top within bounds.
func scroll(lines []line, top *int, height int) []line {
	*top = max(min(*top, len(lines)-height), 0)
	return lines[*top:min(*top+max(height, 0), len(lines))]
}

// follow moves *top so that the chosen one of count rows is among the shown ones.
func follow(top *int, chosen, count, shown int) (from, to int) {
	if chosen >= 0 {
		*top = min(max(*top, chosen-shown+1), chosen)
	}
	*top = max(min(*top, count-shown), 0)
	return *top, min(*top+shown, count)
}

// fill pads or cuts lines to a height.
func fill(lines []line, height int) []line {
	filled := make([]line, max(height, 0))
	copy(filled, lines)
	return filled
}
