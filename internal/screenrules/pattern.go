package screenrules

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

// This file compiles regular expressions written for java.util.regex.
// regexp2 speaks .NET's dialect, which has the same structure; this package
// rewrites the escapes, classes and flags in which the two differ.

const (
	maxLength = 4096 // characters
	maxDepth  = 32   // of groups, and of classes
)

// Pattern is a compiled pattern, safe for any goroutine.
type Pattern struct {
	compiled *regexp2.Regexp
	skips    bool // compiled matches the lines before the pattern, not the pattern
}

// ErrTooSlow means that a search ran out of time or of room to backtrack.
var ErrTooSlow = errors.New("the pattern is too slow")

// CompilePattern compiles a Java pattern, whose searches give up after limit. With
// block set, ^ and $ match at each line, and a dot matches a line's end too.
func CompilePattern(source string, block bool, limit time.Duration) (*Pattern, error) {
	t := translator{in: []rune(source)}
	if len(t.in) > maxLength {
		return nil, fmt.Errorf("it is longer than the limit of %d characters", maxLength)
	}
	translated := t.pattern()
	if t.err != nil {
		return nil, t.err
	}
	p, options := new(Pattern), regexp2.None
	if block {
		options = regexp2.Multiline | regexp2.Singleline
		// regexp2 would start afresh at every character, at ten times the cost.
		p.skips = startsLines(translated) && !t.branches
		if p.skips {
			translated = `\A(?>[^\n]*\n)*?(?=` + translated + ")"
		}
	}
	// Java numbers named groups along with the others.
	var err error
	p.compiled, err = regexp2.Compile(translated, options, regexp2.OptionMaintainCaptureOrder())
	if cause, ok := errors.AsType[*syntax.Error](err); ok {
		// The whole error would quote the translation, which nobody wrote.
		return nil, fmt.Errorf(string(cause.Code), cause.Args...)
	} else if err != nil {
		return nil, err
	}
	p.compiled.MatchTimeout = limit
	return p, nil
}

func startsLines(pattern string) bool {
	return len(pattern) > 1 && pattern[0] == '^' && !strings.ContainsRune("?*{", rune(pattern[1]))
}

// first gives a search that ran out of time one more try, since the limit also counts
// the time in which a busy machine did not run this process.
func (p *Pattern) first(text []rune) (*regexp2.Match, error) {
	if match, err := p.compiled.FindRunesMatch(text); err == nil {
		return match, nil
	}
	return p.compiled.FindRunesMatch(text)
}

// Find returns where the first match starts, or -1.
func (p *Pattern) Find(text []rune) (int, error) {
	match, err := p.first(text)
	switch {
	case err != nil:
		return -1, ErrTooSlow // err may quote the text
	case match == nil:
		return -1, nil
	case p.skips:
		return match.RuneLength, nil
	}
	return match.RuneIndex, nil
}

type translator struct {
	in       []rune
	err      error
	branches bool // there is a | outside all groups
	flags
}

// flags are the two that change how a pattern is read.
type flags struct {
	unicode  bool // (?U): \d, \s, \w and the POSIX classes go beyond ASCII
	comments bool // (?x)
}

func (t *translator) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
	t.in = nil
}

func (t *translator) next() rune {
	if len(t.in) == 0 {
		t.fail("it ends too early")
		return 0
	}
	r := t.in[0]
	t.in = t.in[1:]
	return r
}

func (t *translator) sees(prefix string) bool {
	return len(t.in) >= len(prefix) && string(t.in[:len(prefix)]) == prefix
}

func (t *translator) take(prefix string) bool {
	if !t.sees(prefix) {
		return false
	}
	t.in = t.in[len(prefix):]
	return true
}

// until returns what comes before end, and skips end. found is false if there is none.
func (t *translator) until(end string) (text string, found bool) {
	var out strings.Builder
	for len(t.in) > 0 {
		if t.take(end) {
			return out.String(), true
		}
		out.WriteRune(t.next())
	}
	return out.String(), false
}

// skipComments drops what (?x) ignores, which in Java it does in classes too.
func (t *translator) skipComments() {
	for t.comments && len(t.in) > 0 && strings.ContainsRune(" \t\n\v\f\r#", t.in[0]) {
		if t.next() == '#' {
			t.until("\n")
		}
	}
}

func (t *translator) pattern() string {
	var out strings.Builder
	var outer []flags
	for t.skipComments(); len(t.in) > 0; t.skipComments() {
		switch r := t.next(); r {
		case '\\':
			out.WriteString(t.escape())
		case '[':
			out.WriteString(t.class(0).String())
		case '(':
			before := t.flags
			opening, opens := t.group()
			out.WriteString(opening)
			if opens {
				outer = append(outer, before)
				if len(outer) > maxDepth {
					t.fail("groups are nested deeper than %d", maxDepth)
				}
			}
		case ')':
			if len(outer) == 0 {
				t.fail("a ) closes nothing")
				break
			}
			t.flags, outer = outer[len(outer)-1], outer[:len(outer)-1]
			out.WriteRune(r)
		default:
			t.branches = t.branches || r == '|' && len(outer) == 0
			out.WriteRune(r)
		}
	}
	return out.String()
}

// group translates what follows an opening bracket. (?i) opens no group.
func (t *translator) group() (opening string, opens bool) {
	if !t.take("?") {
		return "(", true
	}
	if len(t.in) > 0 && strings.ContainsRune("=!<>", t.in[0]) {
		return "(?", true
	}
	kept, on := "", true
	for t.err == nil {
		switch r := t.next(); r {
		case ':':
			return "(?" + strings.TrimSuffix(kept, "-") + ":", true
		case ')':
			kept = strings.TrimSuffix(kept, "-")
			if kept == "" {
				return "", false
			}
			return "(?" + kept + ")", false
		case '-':
			kept, on = kept+"-", false
		case 'i', 'm', 's':
			kept += string(r)
		case 'U':
			t.unicode = on
		case 'x':
			t.comments = on
		case 'u', 'd': // Unicode case and \n as the only line end are always on
		default:
			t.fail("unknown flag or group (?%c", r)
		}
	}
	return "", false
}
