package screenrules

import (
	"fmt"
	"strings"
	"unicode"
)

// set is a set of characters. What .NET's brackets cannot say (unions with a
// negated class, intersections) becomes a pattern that matches one character.
type set struct {
	members  string   // for use between brackets
	patterns []string // more members
}

func (s set) String() string {
	choices := s.patterns
	if s.members != "" {
		choices = append([]string{"[" + s.members + "]"}, choices...)
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return "(?>" + strings.Join(choices, "|") + ")"
}

func (s set) empty() bool { return s.members == "" && len(s.patterns) == 0 }

func (s set) union(other set) set {
	return set{s.members + other.members, append(s.patterns, other.patterns...)}
}

func (s set) intersect(other set) set {
	switch {
	case s.empty():
		return other
	case other.empty():
		return s
	}
	return set{patterns: []string{"(?:(?=" + s.String() + ")" + other.String() + ")"}}
}

func (s set) negate() set {
	if len(s.patterns) == 0 {
		return set{patterns: []string{"[^" + s.members + "]"}}
	}
	return set{patterns: []string{"(?:(?!" + s.String() + `)[\s\S])`}}
}

// literal writes a character so that it means itself, in a class or outside.
func literal(r rune) string {
	if r <= unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		return fmt.Sprintf(`\u%04X`, r)
	}
	return string(r)
}

// class reads what follows an opening square bracket.
func (t *translator) class(depth int) set {
	if depth > maxDepth {
		t.fail("classes are nested deeper than %d", maxDepth)
	}
	negated := t.take("^")
	var left, right set
	for first := true; ; first = false {
		t.skipComments()
		switch {
		case len(t.in) == 0:
			t.fail("a [ is not closed")
			return set{}
		case !first && t.take("]"):
			left = left.intersect(right)
			if left.empty() {
				t.fail("a class is empty")
			}
			if negated {
				return left.negate()
			}
			return left
		case t.take("&&"):
			left, right = left.intersect(right), set{}
		case t.take("["):
			right = right.union(t.class(depth + 1))
		case t.take(`\Q`):
			right = right.union(set{members: t.quoted()})
		default:
			right = right.union(t.member())
		}
	}
}

// member reads one character, range or named class.
func (t *translator) member() set {
	low := t.next()
	if low == '\\' {
		if named, ok := t.namedClass(); ok {
			return named
		}
		low = t.character()
	}
	if t.sees("-]") || t.sees("-[") || !t.take("-") {
		return set{members: literal(low)}
	}
	high := t.next()
	if high == '\\' {
		high = t.character()
	}
	if high < low {
		t.fail("the range %c-%c runs backwards", low, high)
	}
	return set{members: literal(low) + "-" + literal(high)}
}
