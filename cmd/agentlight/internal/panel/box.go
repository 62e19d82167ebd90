package panel

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

const (
	maxBoxText = 16 << 10 // characters
	maxBoxRows = 6
)

// box is a small text editor. The ones in Bubbles search PATH for clipboard
// tools in an init, which every other agentlight command would pay for.
type box struct {
	title, verb string
	multiline   bool
	submit      func(text string) (job, error)

	text      []rune
	cursor    int
	suggested bool // typing replaces the text
	sending   bool
	refused   bool // the notice that says why stays as long as the box does
}

// insert types or pastes at the cursor.
func (m *model) insert(s string) {
	b := m.box
	s = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s)
	added := []rune(strings.Map(func(r rune) rune {
		if spacing := r == '\n' || r == '\t'; spacing && !b.multiline {
			return ' '
		} else if unicode.IsControl(r) && !spacing {
			return -1
		}
		return r
	}, s))
	if b.suggested {
		b.text, b.cursor, b.suggested = nil, 0, false
	}
	if len(b.text)+len(added) > maxBoxText {
		m.fail(fmt.Errorf("that is more than %d characters, so it was left out", maxBoxText))
	} else if !b.sending {
		b.text, b.cursor = slices.Insert(b.text, b.cursor, added...), b.cursor+len(added)
	}
}

func (m *model) boxKey(key string) tea.Cmd {
	b := m.box
	switch {
	case key == "esc" || key == "ctrl+c":
		m.box = nil
	case b.sending:
	case key == "enter":
		j, err := b.submit(string(b.text))
		if err != nil || j.do == nil { // a box with no job has opened the next one
			m.fail(err)
			return nil
		}
		then := j.then
		// The box closes only on success, so a refused prompt is not lost.
		j.then = func(err error) tea.Cmd {
			b.sending, b.refused = false, err != nil
			if err == nil && m.box == b {
				m.box = nil
			}
			if then != nil {
				return then(err)
			}
			return nil
		}
		b.sending, b.refused = len(m.jobs) < maxJobs, false
		return m.start(j)
	case b.multiline && (key == "ctrl+j" || key == "alt+enter" || key == "shift+enter"):
		m.insert("\n")
	default:
		b.edit(key)
	}
	return nil
}

func (b *box) edit(key string) {
	b.suggested = false
	start, end := b.lineAround(b.cursor)
	word := b.cursor
	for word > 0 && unicode.IsSpace(b.text[word-1]) {
		word--
	}
	for word > 0 && !unicode.IsSpace(b.text[word-1]) {
		word--
	}
	before, after := max(b.cursor-1, 0), min(b.cursor+1, len(b.text))
	cut := func(from, to int) { b.text, b.cursor = slices.Delete(b.text, from, to), from }
	switch key {
	case "left", "ctrl+b":
		b.cursor = before
	case "right", "ctrl+f":
		b.cursor = after
	case "home", "ctrl+a":
		b.cursor = start
	case "end", "ctrl+e":
		b.cursor = end
	case "ctrl+left", "alt+b":
		b.cursor = word
	case "up", "down":
		next := max(start-1, 0)
		if key == "down" {
			next = min(end+1, len(b.text))
		}
		from, to := b.lineAround(next)
		b.cursor = min(from+b.cursor-start, to)
	case "backspace", "ctrl+h":
		cut(before, b.cursor)
	case "delete", "ctrl+d":
		cut(b.cursor, after)
	case "ctrl+w", "alt+backspace":
		cut(word, b.cursor)
	case "ctrl+u":
		cut(start, b.cursor)
	case "ctrl+k":
		cut(b.cursor, end)
	}
}

func (b *box) lineAround(at int) (start, end int) {
	for start = at; start > 0 && b.text[start-1] != '\n'; {
		start--
	}
	for end = at; end < len(b.text) && b.text[end] != '\n'; {
		end++
	}
	return start, end
}

// draw wraps the text, and keeps the cursor's row in view.
func (b *box) draw(t theme, width, most int) []line {
	width = max(width-4, 2)
	wrap := func(text []rune) []string {
		return strings.Split(ansi.Hardwrap(strings.ReplaceAll(string(text), "\t", " "), width, true), "\n")
	}
	rows, head := wrap(b.text), wrap(b.text[:b.cursor])
	row, most := len(head)-1, min(max(most, 1), maxBoxRows)
	lines := []line{t.rule(b.title, width+4)}
	for i := max(row+1-most, 0); i < len(rows) && len(lines) <= most; i++ {
		l := join(span{text: "   "}, span{text: rows[i]})
		if i == 0 {
			l.spans[0] = span{text: " > ", style: t.accent()}
		}
		if i == row {
			l.cursor = 3 + ansi.StringWidth(head[row])
		}
		lines = append(lines, l)
	}
	return lines
}
