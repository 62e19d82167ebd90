package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxMarks is how many combining marks may pile up on a letter. More could cover the next line.
const maxMarks = 3

// Visible returns s with nothing hidden and nothing dropped, for text that a person must judge. Tabs and
// ordinary line ends stay, the latter as line feeds. Whatever else has no shape of its own becomes its number: ‹U+001B›.
func Visible(s string) string {
	var out strings.Builder
	for marks := 0; s != ""; {
		r, size := utf8.DecodeRuneInString(s)
		marks++
		if !unicode.IsMark(r) {
			marks = 0
		}
		switch {
		case r == '\n', r == '\t':
			out.WriteRune(r)
		case r == '\r' && strings.HasPrefix(s, "\r\n"):
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, "‹0x%02X›", s[0])
		case !unicode.IsPrint(r), marks > maxMarks, r == '\u2800', // a blank Braille cell
			unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			fmt.Fprintf(&out, "‹%U›", r)
		default:
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}

// HasMarks reports whether Visible has had to mark something in its result.
func HasMarks(visible string) bool {
	return strings.Contains(visible, "‹U+") || strings.Contains(visible, "‹0x")
}
