package hooks

import (
	"iter"
	"strconv"
	"strings"
)

// This file looks into JSON without decoding it, without recursion, and as
// far as a cut-off or garbled document goes. The hook uses it because linking a
// JSON library makes every start slower.

// jsonValue is the text of one JSON value. A missing one is empty. Each accessor
// gives its zero value for a value of another type.
type jsonValue string

const space = " \t\r\n"

// parseJSON returns the first value in a document, and whether that is whole and all there is.
func parseJSON(document string) (v jsonValue, whole bool) {
	v, rest, whole := next(document)
	return v, whole && strings.Trim(rest, space) == ""
}

// next splits off the first value.
func next(s string) (v jsonValue, rest string, whole bool) {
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
				return jsonValue(s[:i]), s[i:], true
			}
			continue
		default:
			continue
		}
		if depth < 0 {
			return jsonValue(s[:i]), s[i:], true
		} else if depth == 0 && i < len(s) {
			return jsonValue(s[:i+1]), s[i+1:], true
		}
	}
	return jsonValue(s), "", false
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
func (v jsonValue) Exists() bool { return v != "" && v != "null" }

// IsObject reports whether v starts as an object.
func (v jsonValue) IsObject() bool { return strings.HasPrefix(string(v), "{") }

// IsArray reports whether v starts as an array.
func (v jsonValue) IsArray() bool { return strings.HasPrefix(string(v), "[") }

// Fields yields an object's members in order.
func (v jsonValue) Fields() iter.Seq2[string, jsonValue] {
	return func(yield func(string, jsonValue) bool) {
		for rest, more := strings.CutPrefix(string(v), "{"); more; rest, more = skip(rest, ",") {
			var name, value jsonValue
			name, rest, _ = next(rest)
			rest, more = skip(rest, ":")
			if !more {
				return
			}
			value, rest, _ = next(rest)
			if !yield(name.Text(), value) {
				return
			}
		}
	}
}

// Elements yields an array's elements in order.
func (v jsonValue) Elements() iter.Seq[jsonValue] {
	return func(yield func(jsonValue) bool) {
		for rest, more := strings.CutPrefix(string(v), "["); more; rest, more = skip(rest, ",") {
			var element jsonValue
			element, rest, _ = next(rest)
			if element == "" || !yield(element) {
				return
			}
		}
	}
}

func skip(s, mark string) (string, bool) { return strings.CutPrefix(strings.TrimLeft(s, space), mark) }

// Get returns an object's first member with this name.
func (v jsonValue) Get(name string) jsonValue {
	for key, value := range v.Fields() {
		if key == name {
			return value
		}
	}
	return ""
}

// First returns an array's first element.
func (v jsonValue) First() jsonValue {
	for element := range v.Elements() {
		return element
	}
	return ""
}

// Bool reports whether v is true.
func (v jsonValue) Bool() bool { return v == "true" }

// Float returns a number, also one written as a string, as in an HTTP header.
func (v jsonValue) Float() float64 {
	number, err := strconv.ParseFloat(strings.Trim(string(v), `"`), 64)
	if err != nil || number-number != 0 { // not NaN or an infinity
		return 0
	}
	return number
}

// Int returns a number without its fraction.
func (v jsonValue) Int() int64 {
	if number, err := strconv.ParseInt(string(v), 10, 64); err == nil || v == "" {
		return number
	}
	return int64(max(min(v.Float(), 1<<62), -1<<62))
}
