package screenrules

import (
	"image/color"
	"slices"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// look is how one character is drawn. The zero value means that this is unknown.
type look struct {
	known          bool
	faint, inverse bool
	background     color.Color // nil for the terminal's own
}

// looks holds the look of each character of a screen's rows. Blanks have none.
type looks []look

// looksOf pairs the rows with their styled copy, from the bottom up for as long
// as the two agree: they were read one after the other.
func looksOf(rows []rune, styled string) looks {
	var characters []rune
	var drawn looks
	var pen uv.Style
	var state byte
	for parser := ansi.NewParser(); styled != ""; {
		sequence, _, size, next := ansi.DecodeSequence(styled, state, parser)
		styled, state = styled[max(size, 1):], next
		if ansi.HasCsiPrefix(sequence) && parser.Command() == 'm' {
			uv.ReadStyle(parser.Params(), &pen)
		}
		if sequence == "" || sequence[0] == ansi.ESC {
			continue
		}
		for _, r := range sequence {
			if inks(r) {
				characters = append(characters, r)
				drawn = append(drawn, look{true, pen.Attrs&uv.AttrFaint != 0, pen.Attrs&uv.AttrReverse != 0, pen.Bg})
			}
		}
	}
	all, at := make(looks, len(rows)), len(characters)-1
	for i, r := range slices.Backward(rows) {
		if !inks(r) {
			continue
		} else if at < 0 || characters[at] != r {
			break
		}
		all[i] = drawn[at]
		at--
	}
	return all
}

func inks(r rune) bool { return !unicode.IsSpace(r) && !unicode.IsControl(r) }

// highlighted reports whether chosen has a background of its own, while two or
// more others share another.
func (l looks) highlighted(chosen span, others []span) bool {
	if len(others) < 2 || slices.ContainsFunc(others, func(s span) bool { return s.start == s.end }) || chosen.start == chosen.end {
		return false
	}
	own, usual := l[chosen.start], l[others[0].start]
	return own.known && usual.known && own.background != usual.background &&
		!slices.ContainsFunc(others, func(s span) bool { return l[s.start] != usual })
}

// faint reports whether the text in the parts is all drawn faint, but for a
// cursor on its first character.
func (l looks) faint(text []rune, parts []span) bool {
	var drawn looks
	for _, part := range parts {
		for i := part.start; i < part.end; i++ {
			if inks(text[i]) {
				drawn = append(drawn, l[i])
			}
		}
	}
	if len(drawn) > 0 && drawn[0].inverse {
		drawn = drawn[1:]
	}
	return len(drawn) > 0 && !slices.ContainsFunc(drawn, func(c look) bool { return !c.faint })
}
