// Package loose looks into JSON without decoding it, without recursion, and as
// far as a cut-off or garbled document goes. The hook uses it because linking a
// JSON library makes every start slower.
package loose

import (
	"iter"
	"strconv"
	"strings"
)

// Value is the text of one JSON value. A missing one is empty. Each accessor
// gives its zero value for a value of another type.
type Value string

const space = " \t\r\n"

// Parse returns the first value in a document, and whether that is whole and all there is.
func Parse(document string) (v Value, whole bool) {
	v, rest, whole := next(document)
	return v, whole && strings.Trim(rest, space) == ""
}

// next splits off the first value.
func next(s string) (v Value, rest string, whole bool) {
	s = strings.TrimLeft(s, space)
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case '"':
			i = closingQuote(s, i)
		case '{', '[':
			depth++
			continue
		case '}', ']':
			depth--
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return Value(s[:i]), s[i:], true
			}
			continue
		default:
			continue
		}
		if depth < 0 {
			return Value(s[:i]), s[i:], true
		} else if depth == 0 && i < len(s) {
			return Value(s[:i+1]), s[i+1:], true
		}
	}
	return Value(s), "", false
}

// closingQuote finds the end of the string that opens at i, or gives len(s).
func closingQuote(s string, i int) int {
	for {
		step := strings.IndexByte(s[i+1:], '"')
		if step < 0 {
			return len(s)
		}
		i += 1 + step
		if backslashes := i - len(strings.TrimRight(s[:i], `\`)); backslashes%2 == 0 {
			return i
		}
	}
}

// Exists is false for a missing value and for null.
func (v Value) Exists() bool { return v != "" && v != "null" }

// IsObject reports whether v starts as an object.
func (v Value) IsObject() bool { return strings.HasPrefix(string(v), "{") }

// IsArray reports whether v starts as an array.
func (v Value) IsArray() bool { return strings.HasPrefix(string(v), "[") }

// Fields yields an object's members in order.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for rest, more := strings.CutPrefix(string(v), "{"); more; rest, more = skip(rest, ",") {
			var name, value Value
			name, rest, _ = next(rest)
			if rest, more = skip(rest, ":"); !more {
				return
			}
			if value, rest, _ = next(rest); !yield(name.Text(), value) {
				return
			}
		}
	}
}

// Elements yields an array's elements in order.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for rest, more := strings.CutPrefix(string(v), "["); more; rest, more = skip(rest, ",") {
			var element Value
			if element, rest, _ = next(rest); element == "" || !yield(element) {
				return
			}
		}
	}
}

func skip(s, mark string) (string, bool) { return strings.CutPrefix(strings.TrimLeft(s, space), mark) }

// Get returns an object's first member with this name.
func (v Value) Get(name string) Value {
	for key, value := range v.Fields() {
		if key == name {
			return value
		}
	}
	return ""
}

// First returns an array's first element.
func (v Value) First() Value {
	for element := range v.Elements() {
		return element
	}
	return ""
}

// Bool reports whether v is true.
func (v Value) Bool() bool { return v == "true" }

// Float returns a number, also one written as a string, as in an HTTP header.
func (v Value) Float() float64 {
	number, err := strconv.ParseFloat(strings.Trim(string(v), `"`), 64)
	if err != nil || number-number != 0 { // not NaN or an infinity
		return 0
	}
	return number
}

// Int returns a number without its fraction.
func (v Value) Int() int64 {
	if number, err := strconv.ParseInt(string(v), 10, 64); err == nil || v == "" {
		return number
	}
	return int64(max(min(v.Float(), 1<<62), -1<<62))
}
