// Package screenrules decides what an agent is doing from what its terminal shows.
// A verdict is a pure function of the visible text, the title and the
// alternate-screen flag. What each agent draws is data, in its rule file.
package screenrules

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Screen is what a terminal shows now. It never includes scrollback.
type Screen struct {
	Text  string
	Title string
	Alt   bool // the alternate screen is on
	// Styled is Text with the escape sequences of its colours, where the terminal
	// tells them. Only Dialog and Input look at it.
	Styled string
}

// LastLine returns the lowest line that is not blank.
func (s Screen) LastLine() string {
	text := strings.TrimRightFunc(s.Text, unicode.IsSpace)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// area is the part of a screen that a rule looks at, in the two forms that
// substring and pattern searches need.
type area struct {
	text   string
	runes  []rune
	starts []offset // of each line
}

type offset struct{ bytes, runes int }

func newArea(lines []string) area {
	a := area{text: strings.Join(lines, "\n"), starts: make([]offset, len(lines))}
	a.runes = make([]rune, 0, utf8.RuneCountInString(a.text))
	at := 0
	for i, line := range lines {
		if i > 0 {
			a.runes = append(a.runes, '\n')
		}
		a.starts[i] = offset{bytes: at, runes: len(a.runes)}
		for _, r := range line {
			a.runes = append(a.runes, r)
		}
		at += len(line) + 1
	}
	return a
}

// region is the end of an area, from one of its lines on.
type region struct {
	*area
	first int
}

func (r region) start() offset {
	if r.first == len(r.starts) {
		return offset{}
	}
	return r.starts[r.first]
}

func (r region) contains(words string) bool {
	return strings.Contains(r.text[r.start().bytes:], words)
}

func (r region) all() []rune { return r.runes[r.start().runes:] }

func (r region) line(i int) []rune {
	end := len(r.runes)
	if i+1 < len(r.starts) {
		end = r.starts[i+1].runes - 1
	}
	return r.runes[r.starts[i].runes:end]
}

// page cuts a screen into regions, doing the work once for all rules.
type page struct {
	Screen
	depth         int // the most lines that a bounded region asks for
	bottom, whole *area
}

// region returns the lowest count lines that are not blank, or for 0 all rows.
func (p *page) region(count int) region {
	if count == 0 {
		if p.whole == nil {
			rows := strings.Split(strings.TrimSuffix(p.Text, "\n"), "\n")
			for i := range rows {
				rows[i] = trimRow(rows[i])
			}
			p.whole = new(newArea(rows))
		}
		return region{area: p.whole}
	}
	if p.bottom == nil {
		p.bottom = new(newArea(bottomLines(p.Text, p.depth)))
	}
	return region{area: p.bottom, first: max(len(p.bottom.starts)-count, 0)}
}

func bottomLines(text string, count int) []string {
	var lines []string
	for text != "" && len(lines) < count {
		cut := strings.LastIndexByte(text, '\n')
		if line := trimRow(text[cut+1:]); line != "" {
			lines = append(lines, line)
		}
		text = text[:max(cut, 0)]
	}
	slices.Reverse(lines)
	return lines
}

func trimRow(row string) string { return strings.TrimRightFunc(row, unicode.IsSpace) }
