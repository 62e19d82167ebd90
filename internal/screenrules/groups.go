package screenrules

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// span is a stretch of a screen's characters.
type span struct{ start, end int }

// groups holds everything that each named group of a pattern captured.
type groups map[string][]span

func (g groups) has(name string) bool { return len(g[name]) > 0 }

// groups searches one stretch of text. A search that is too slow finds nothing.
func (p *Pattern) groups(text []rune, in span) (groups, bool) {
	match, err := p.first(text[in.start:in.end])
	if match == nil || err != nil {
		return nil, false
	}
	found := groups{}
	for _, group := range match.Groups() {
		for _, c := range group.Captures {
			found[group.Name] = append(found[group.Name], span{in.start + c.RuneIndex, in.start + c.RuneIndex + c.RuneLength})
		}
	}
	return found, true
}

// absent is true if there is no pattern, or if it is certain not to be in the text.
func (p *Pattern) absent(text []rune) bool {
	if p == nil {
		return true
	}
	at, err := p.Find(text)
	return at < 0 && err == nil
}

// view returns the rows that dialogs and the input line are read from, and how
// each character is drawn. A side bar is cut off, and so are trailing blanks.
func (r *Rules) view(s Screen) (rows []rune, drawn looks) {
	lines := strings.Split(strings.ReplaceAll(trimRow(s.Text), "\u00a0", " "), "\n")
	for i := range lines {
		lines[i] = trimRow(lines[i])
	}
	all := []rune(strings.Join(lines, "\n"))
	allDrawn := looksOf(all, s.Styled)
	if r.sideBar == nil {
		return all, allDrawn
	}
	found, _ := r.sideBar.groups(all, span{0, len(all)})
	if !found.has("left") {
		return all, allDrawn
	}
	width, at := ansi.StringWidth(string(all[found["left"][0].start:found["left"][0].end])), 0
	for _, line := range lines {
		kept := []rune(trimRow(ansi.Truncate(line, width, "")))
		rows, drawn = append(append(rows, kept...), '\n'), append(append(drawn, allDrawn[at:at+len(kept)]...), look{})
		at += utf8.RuneCountInString(line) + 1
	}
	return []rune(trimRow(string(rows))), drawn
}

// without returns text with blanks in place of the marks, and of all that frame
// matches. Every other character keeps its place. It fails if frame is too slow.
func without(frame *Pattern, text []rune, marks []span) ([]rune, bool) {
	if frame != nil {
		match, err := frame.first(text)
		for ; match != nil; match, err = frame.compiled.FindNextMatch(match) {
			marks = append(marks, span{match.RuneIndex, match.RuneIndex + match.RuneLength})
		}
		if err != nil {
			return nil, false
		}
	}
	bare := slices.Clone(text)
	for _, mark := range marks {
		for i := mark.start; i < mark.end; i++ {
			if bare[i] != '\n' {
				bare[i] = ' '
			}
		}
	}
	return bare, true
}

// tidy returns the parts, each from a new row, without their common indent and
// with at most one blank row in a run. A part keeps the column in which it starts.
func tidy(text []rune, parts ...span) string {
	var rows []string
	indent := math.MaxInt
	for _, part := range parts {
		column := 0
		for column < part.start && text[part.start-column-1] != '\n' {
			column++
		}
		for row := range strings.SplitSeq(strings.Repeat(" ", column)+string(text[part.start:part.end]), "\n") {
			row = trimRow(row)
			if row != "" {
				indent = min(indent, len(row)-len(strings.TrimLeft(row, " ")))
			}
			if row != "" || len(rows) > 0 && rows[len(rows)-1] != "" {
				rows = append(rows, row)
			}
		}
	}
	for i, row := range rows {
		rows[i] = row[min(indent, len(row)):]
	}
	return trimRow(strings.Join(rows, "\n"))
}
