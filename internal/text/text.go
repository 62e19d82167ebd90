// Package text makes words from outside safe and short enough to show.
package text

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Clean returns s as one line of at most limit characters that cannot steer a
// terminal or reorder the text around it. A cut is marked with an ellipsis.
func Clean(s string, limit int) string {
	kept := make([]rune, 0, min(len(s), limit+1))
	for _, r := range s {
		switch {
		case r == '\t', r == '\n', r == '\r', r == '\u2028', r == '\u2029':
			r = ' '
		case unicode.IsControl(r), reorders(r):
			continue
		}
		kept = append(kept, r)
		if len(kept) > limit {
			kept = append(kept[:max(limit-1, 0)], '…')
			break
		}
	}
	return strings.TrimSpace(string(kept))
}

func reorders(r rune) bool {
	return r == '\u061c' || r == '\u200e' || r == '\u200f' ||
		r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// Span writes a duration in its one or two largest units: 45s, 3m, 1h05m, 2d.
// A negative one, as after the clock was set back, is 0s.
func Span(d time.Duration) string {
	whole := func(unit time.Duration) string { return strconv.FormatInt(int64(max(d, 0)/unit), 10) }
	switch {
	case d < time.Minute:
		return whole(time.Second) + "s"
	case d < time.Hour:
		return whole(time.Minute) + "m"
	case d < 48*time.Hour:
		return whole(time.Hour) + "h" + strconv.Itoa(100 + int(d%time.Hour/time.Minute))[1:] + "m"
	}
	return whole(24*time.Hour) + "d"
}
